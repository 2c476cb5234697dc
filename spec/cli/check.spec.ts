import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { file, rxbt, xml } from './support.js';

const json = (root: object) => JSON.stringify({ format: 'rx-behavior-tree/tree', version: 1, root });

describe('rxbt check', () => {
  it('lists what the host must supply, and exits 0', async () => {
    const body = '<Shuffle><Drive to="{goal}"/><Condition ID="IsNear"/><SubTree ID="Dock"/></Shuffle>';
    const { code, out, err } = await rxbt('check', file('a.xml', xml(body)));
    expect({ code, err }).toEqual({ code: 0, err: '' });
    expect(out.split('\n')).toEqual([
      expect.stringMatching(/^a\.xml: ok, tree "Main" \(xml, \d+ nodes\)$/),
      '  Leaves to supply:',
      '    Drive(to)',
      '    IsNear: condition',
      '  Custom nodes to supply:',
      '    Shuffle',
      '  Outside subtrees to supply:',
      '    Dock',
      '',
    ]);
  });

  it('lists the methods that actions, guards and callbacks call', async () => {
    const { out } = await rxbt('check', file('a.mdsl', 'root { action [Go] while(IsFit) entry(Greet) }'));
    expect(out).toContain('  Methods to supply:\n    Go\n    Greet\n    IsFit: condition\n');
  });

  it('lists the functions that expressions call', async () => {
    const { out } = await rxbt('check', file('a.json', json({ type: 'waitUntil', guard: 'canSee(enemy)' })));
    expect(out).toContain('  Functions to supply:\n    canSee(0)\n');
  });

  it('checks every tree of a file that has no main tree', async () => {
    const trees = (second: string) =>
      `<root><BehaviorTree ID="A"><Go/></BehaviorTree><BehaviorTree ID="B">${second}</BehaviorTree></root>`;
    const sound = await rxbt('check', file('a.xml', trees('<Stay/>')));
    expect(sound).toMatchObject({ code: 0, out: expect.stringContaining('    Go\n    Stay\n') });
    expect((await rxbt('check', file('a.xml', trees('<Inverter/>')))).err).toContain(
      'Inverter must have 1 child',
    );
  });

  it.each(['utf16le', 'latin1'] as const)('says that a file in %s is not UTF-8', async (encoding) => {
    const { code, err } = await rxbt(
      'check',
      file('a.xml', Buffer.from(`\uFEFF${xml('<Café/>')}`, encoding)),
    );
    expect([code, err]).toEqual([2, expect.stringContaining('not UTF-8')]);
  });

  it('finds includes beside the file that includes them', async () => {
    file('parts/inner.xml', '<root BTCPP_format="4"><BehaviorTree ID="Part"><Inner/></BehaviorTree></root>');
    file('parts/outer.xml', '<root BTCPP_format="4"><include path="inner.xml"/></root>');
    const path = file('a.xml', xml('<SubTree ID="Part"/>', '<include path="parts/outer.xml"/>'));
    expect(await rxbt('check', path)).toEqual({
      code: 0,
      out: expect.stringContaining('    Inner\n'),
      err: '',
    });
  });

  it('goes on after a bad file, and exits with the worst code', async () => {
    const [bad, good] = [file('bad.xml', xml('\n<Inverter/>')), file('good.xml', xml('<Go/>'))];
    expect(await rxbt('check', bad, good)).toEqual({
      code: 1,
      out: expect.stringMatching(/^bad\.xml: 1 error\ngood\.xml: ok/),
      err: expect.stringMatching(/^bad\.xml:2:\d+: error: /),
    });
    expect(await rxbt('check', 'absent', bad, good)).toMatchObject({
      code: 2,
      out: expect.stringContaining('good'),
    });
  });

  it('recognises a palette, which has nothing to draw', async () => {
    const path = file(
      'p.xml',
      '<root BTCPP_format="4"><TreeNodesModel><Action ID="Go"/></TreeNodesModel></root>',
    );
    expect(await rxbt('check', path)).toEqual({
      code: 0,
      out: 'p.xml: ok, a palette file with no tree\n',
      err: '',
    });
    expect(await rxbt('draw', path)).toMatchObject({ code: 2, err: expect.stringContaining('palette') });
  });

  it.each([
    ['a.xml', xml('<Fallback><ForceSuccess><Go/></ForceSuccess>\n<Rest/></Fallback>'), 'fails'],
    ['b.xml', xml('<Sequence><Repeat num_cycles="-1"><Go/></Repeat>\n<Rest/></Sequence>'), 'succeeds'],
    ['c.xml', xml('<Sequence><AlwaysFailure/>\n<Rest/></Sequence>'), 'succeeds'],
    ['d.xml', xml('<ReactiveFallback><AlwaysSuccess/>\n<Rest/></ReactiveFallback>'), 'fails'],
    ['c.mdsl', 'root { sequence { repeat { action [Go] }\naction [Rest] } }', 'succeeds'],
    [
      'a.json',
      json({ type: 'sequence', children: [{ type: 'forever', child: 'Go' }, 'Rest'] }).replace(
        '"Rest',
        '\n"Rest',
      ),
      'ends',
    ],
    ['a.mdsl', 'root { sequence { fail { action [Go] }\naction [Rest] } }', 'succeeds'],
    ['b.mdsl', 'root { selector { succeed { action [Go] }\naction [Rest] } }', 'fails'],
  ])('warns of an unreachable branch in %s, with its line', async (name, text, verb) => {
    const { code, err } = await rxbt('check', file(name, text));
    expect(code).toBe(0);
    expect(err).toMatch(
      new RegExp(`^${name}:2:\\d+: warning: Nothing can reach "Rest", .* never ${verb}\\.\n$`),
    );
  });

  it.each([
    '<Fallback><ForceSuccess><Go _skipIf="tired"/></ForceSuccess><Rest/></Fallback>',
    '<Sequence><ForceFailure><Go _while="fit"/></ForceFailure><Rest/></Sequence>',
    '<Sequence><Repeat num_cycles="-1"><RunOnce><Go/></RunOnce></Repeat><Rest/></Sequence>',
    '<Sequence><ScriptCondition code="fit"/><Rest/></Sequence>',
  ])('does not warn where a skip or a key lets the run go on: %s', async (body) => {
    expect(await rxbt('check', file('a.xml', xml(body)))).toMatchObject({ code: 0, err: '' });
  });

  it('assumes nothing of what the host supplies', async () => {
    const body = '<Fallback><Go/><Maybe><AlwaysSuccess/></Maybe><Sequence><Go/><Rest/></Sequence></Fallback>';
    expect((await rxbt('check', file('a.xml', xml(body)))).err).toBe('');
  });
});

const corpus = join(__dirname, '../../../shared/formats/corpus');

describe('real files from other projects', () => {
  if (!existsSync(corpus)) return void it.skip('are not checked: ../shared/formats is absent', () => {});
  const names = readdirSync(corpus, { recursive: true, encoding: 'utf8' });
  it.each(names.filter((name) => /\.(xml|mdsl|json|btproj)$/.test(name)))('%s passes', async (name) => {
    expect(await rxbt('check', join(corpus, name))).toEqual({
      code: 0,
      out: expect.stringContaining(': ok, '),
      err: expect.not.stringContaining(': error: '),
    });
  });
});
