import fc from 'fast-check';
import * as bt from 'rx-behavior-tree';
import { loadTree, readTreeFile, TreeFileError } from 'rx-behavior-tree/formats';
import { reload, restore, snapshot } from 'rx-behavior-tree/persistence';
import { errorsIn, play, stub, subtree, xml } from './btcpp-support';

describe('subtrees', () => {
  const echo = subtree(
    'Echo',
    `<Sequence><Say text="{p}"/><Script code="p := 'out'; mine := 1; _own := 2"/></Sequence>`,
  );

  it('alias keys, take constants and keep the rest to themselves', () => {
    const s = play(
      xml(
        '<Sequence><SubTree ID="Echo" p="{k}"/><SubTree ID="Echo" p="5"/><SubTree ID="Echo" p="{=}"/></Sequence>',
        echo,
      ),
      { k: 'in', p: 'same' },
    );
    expect([s.said, { ...s.bb.values }]).toEqual([['in', 5, 'same'], { k: 'out', p: 'out' }]);
  });

  it('pass on all but underscored keys with _autoremap', () => {
    expect({ ...play(xml('<SubTree ID="Echo" _autoremap="true"/>', echo)).bb.values }).toEqual({
      p: 'out',
      mine: 1,
    });
  });

  it('reach the root blackboard with @, past a key of the same name', () => {
    const trees =
      subtree('Outer', '<SubTree ID="Inner" k="1"/>') + subtree('Inner', '<Script code="@k += k"/>');
    expect(play(xml('<SubTree ID="Outer" k="100"/>', trees), { k: 10 }).bb.get('k')).toBe(11);
  });

  it('keep their keys from one run to the next, and take defaults from the model', () => {
    const rest =
      subtree('Count', '<Sequence><Script code="n += 1"/><Say text="{n}"/></Sequence>') +
      '<TreeNodesModel><SubTree ID="Count"><inout_port name="n" default="5"/></SubTree></TreeNodesModel>';
    expect(play(xml('<Repeat num_cycles="2"><SubTree ID="Count"/></Repeat>', rest)).said).toEqual([6, 7]);
  });

  it.each([
    ['<SubTree ID="Echo" p="k"/>', {}, 'in'],
    ['<Echo p="k"/>', {}, 'in'],
    ['<SubTreePlus ID="Echo" p="k"/>', {}, 'k'],
    ['<SubTree ID="Echo" __shared_blackboard="true"/>', {}, 'same'],
    ['<SubTree ID="Echo" p="k"/>', { xmlVersion: 4 }, 'k'],
  ])('in a file with no version, %s with %j reads "%s"', (call, options, said) => {
    expect(
      play(xml(call, subtree('Echo', '<Say text="{p}"/>'), ''), { k: 'in', p: 'same' }, options).said,
    ).toEqual([said]);
  });

  it('come from includes, each relative to the file that names it', () => {
    const files = {
      'a/b/one.xml': '<root><include path="../two.xml"/></root>',
      'a/two.xml': `<root>${subtree('Two', '<A/>')}</root>`,
    };
    const text = xml('<SubTree ID="Two"/>', '<include path="b/one.xml"/>');
    expect(play(text, {}, { file: 'a/main.xml', resolve: (path) => files[path] }).active()).toEqual(['A']);
  });

  it('that the file lacks are listed among its needs', () => {
    const { needs } = readTreeFile(
      xml('<Gate><SubTree ID="Dock" at="{p}"/><Condition ID="Ok"/></Gate>'),
      {},
      stub,
    );
    expect(needs).toMatchObject([
      { name: 'Dock', kind: 'subtree', ports: ['at'] },
      { name: 'Ok', kind: 'leaf', isCondition: true },
      { name: 'Gate', kind: 'parent' },
    ]);
  });
});

describe('persistence', () => {
  const nodes = { Hold: bt.action({}) };
  const branch = (key: string) =>
    `<ReactiveSequence name="if ${key}"><ScriptCondition code="${key}"/><Hold name="${key}"/></ReactiveSequence>`;

  it('restores a pipeline, a reactive node and what they remember', () => {
    const replan = '<RateController hz="1"><Script code="plans += 1"/></RateController>';
    const drive =
      '<ReactiveSequence><RunOnce><Script code="once += 1"/></RunOnce><Script code="ticks += 1"/><Hold/></ReactiveSequence>';
    const s = play(
      `<PipelineSequence>${replan}${drive}</PipelineSequence>`,
      { plans: 0, once: 0, ticks: 0 },
      { nodes },
    );
    s.advance(400);
    const copy = restore(JSON.stringify(snapshot(s.world)), {
      trees: [s.tree],
      clock: 'manual',
      self: () => null,
    });
    copy.advance(600);
    expect({ ...copy.agents.get(s.agent.id)!.blackboard.values }).toEqual({ plans: 2, once: 1, ticks: 3 });
  });

  it('keeps the running branch through a reload, until a new one above it is ready', () => {
    const file = (...keys: string[]) =>
      xml(`<ReactiveFallback>${keys.map(branch).join('')}</ReactiveFallback>`);
    const blackboard = { a: true, b: false };
    const s = play(file('a'), blackboard, { nodes });
    s.clear();
    reload(s.world, s.tree, loadTree(file('b', 'a'), { nodes, blackboard }));
    expect(s.events).toEqual([]);
    s.bb.set('b', true);
    expect([s.agent.node('a').state, s.agent.node('b').state]).toEqual(['done', 'running']);
  });
});

describe('files as people write them', () => {
  it('may have a BOM, CRLF, comments, raw && and <, and attributes of editors', () => {
    const body = `<!-- a & b -->\r\n<Action ID="Script" _collapsed="true" code="ok := 1 < 2 &&b;\r\n t := '&lt;&#65;&'"/>`;
    const tree = loadTree(`\uFEFF<?xml version="1.0"?>\r\n${xml(body)}`, { blackboard: { b: true } });
    const agent = bt.createWorld({ clock: 'manual' }).spawn(tree);
    expect({ ...agent.blackboard.values }).toEqual({ b: true, ok: true, t: '<A&' });
  });

  it('may hold a palette or a project', () => {
    expect(readTreeFile('<root><TreeNodesModel/></root>').kind).toBe('palette');
    expect(readTreeFile('<root project_name="P"/>').kind).toBe('project');
  });

  it('may name keys after what objects inherit', () => {
    const s = play(
      '<Sequence><Script code="__proto__ := 1; constructor := 2"/><Say text="{__proto__}" __proto__="x"/></Sequence>',
    );
    expect(s.said).toEqual([1]);
  });
});

describe('faults', () => {
  it('are all reported at once, each with its place and the nearest name', () => {
    const lines = [
      '<Sequence>',
      '<Fallbak><AlwaysSuccess/></Fallbak>',
      '<Repeat num_cycle="2"><AlwaysSuccess/></Repeat>',
      '<Sleep msec="soon" _skipif="true"/>',
      '<Inverter/>',
      '<Script code="a := 1 &lt; )"/>',
      '<ScriptCondition code="helth > 1" _while="a = 1"/>',
      '<SubTree ID="Dok"/>',
      '</Sequence>',
    ];
    expect(errorsIn(xml(lines.join('\n'), subtree('Dock', '<A/>')), { blackboard: { health: 1 } })).toEqual(
      [
        /^2:1 Unknown node "Fallbak".*"Fallback"/,
        /^3:9 Repeat has no port "num_cycle".*"num_cycles"/,
        /^4:8 Port "msec" of Sleep must be a number/,
        /^5:1 Inverter must have 1 child, but has 0/,
        /^6:27 In "code"/,
        /^7:35 "_while" is a condition, so it cannot assign/,
        /^8:1 Unknown node "Dok".*"Dock"/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });

  it('that a stub or the host could explain are warnings', () => {
    const model = '<TreeNodesModel><Action ID="Go"><input_port name="speed"/></Action></TreeNodesModel>';
    const body = '<Sequnce><Go sped="{target}"/><ScriptCondition code="targt"/></Sequnce>';
    const { warnings } = readTreeFile(xml(body, model), {}, stub);
    expect(warnings.map(({ message }) => /mean "(\w+)"/.exec(message)![1])).toEqual([
      'Sequence',
      'speed',
      'target',
    ]);
  });

  const doubling = Array.from({ length: 40 }, (_, i) =>
    subtree(`T${i}`, `<Sequence>${`<SubTree ID="T${i + 1}"/>`.repeat(2)}</Sequence>`),
  );

  it.each([
    ['an unclosed element', '<root>\n<BehaviorTree>\n</root>', /^3:1 <BehaviorTree> of line 2 is not closed/],
    ['a cut file', '<root>\n<BehaviorTree>', /^2:15 <BehaviorTree> of line 2 is not closed/],
    ['a repeated attribute', '<root a="1" a="2"/>', /^1:13 This attribute is given twice/],
    ['an unquoted value', '<root a=1/>', /not valid XML/],
    ['another kind of XML', '<svg/>', /must be <root>/],
    ['a later version', '<root BTCPP_format="5"/>', /must be 3 or 4/],
    [
      'two trees that could be the main one',
      `<root>${subtree('P', '<A/>')}${subtree('Q', '<A/>')}</root>`,
      /one of "P", "Q"/,
    ],
    [
      'a recursive subtree',
      xml('<SubTree ID="P"/>', subtree('P', '<SubTree ID="Main"/>')),
      /Main -> P -> Main/,
    ],
    ['an include cycle', xml('<AlwaysSuccess/>', '<include path="tree"/>'), /cycle: tree -> tree/],
    ['entities', '<!DOCTYPE root [<!ENTITY a "aa">]><root/>', /Entities are not expanded/],
    ['deep nesting', xml('<Inverter>'.repeat(100_000)), /more than 256 deep/],
    ['subtrees that double', xml('<SubTree ID="T0"/>', doubling.join('')), /more than 1,000,000 nodes/],
  ])('name %s', (_, text, message) => {
    expect(errorsIn(text)).toEqual([expect.stringMatching(message)]);
  });

  it('leave a tree of the greatest depth alone, even with conditions on every node', () => {
    const open = '<Delay delay_msec="0" _while="true" _post="n += 1" _onHalted="n := 0">';
    const s = play(`${open.repeat(255)}<AlwaysSuccess/>${'</Delay>'.repeat(255)}`, { n: 0 });
    s.advance(1);
    expect(s.bb.get('n')).toBe(255);
  });
});

describe('generated files', () => {
  const PARENTS = [
    ...['Sequence', 'Fallback', 'ReactiveSequence', 'ReactiveFallback', 'SequenceWithMemory', 'WhileDoElse'],
    ...['IfThenElse', 'Parallel', 'ParallelAll', 'PipelineSequence', 'RoundRobin', 'RecoveryNode'],
    ...['TryCatch catch_on_halt="true"', 'Parallel success_count="1" failure_count="2"'],
  ];
  const WRAPPERS = [
    ...[
      'Inverter',
      'ForceSuccess',
      'RunOnce',
      'KeepRunningUntilFailure',
      'RateController',
      'Timeout msec="40"',
    ],
    ...['Repeat num_cycles="2"', 'RetryUntilSuccessful num_attempts="-1"', 'Delay delay_msec="10"'],
    ...['WaitValueUpdate entry="a"', 'Precondition if="b" else="RUNNING"', 'LoopInt queue="1;2"'],
  ];
  const LEAVES = [
    'A',
    'Slow',
    'Say text="x"',
    'Sleep msec="20"',
    'AlwaysFailure',
    'ScriptCondition code="a"',
    'Script code="n += 1"',
  ];
  const condition = fc.constantFrom(
    '',
    '',
    '',
    '_while="a"',
    '_while="!b"',
    '_skipIf="b"',
    '_failureIf="a" _post="n += 1"',
  );
  const element = (heads: string[], children: fc.Arbitrary<string>[]) =>
    fc
      .tuple(fc.constantFrom(...heads), condition, ...children)
      .map(([head, extra, ...inner]) => `<${head} ${extra}>${inner.join('')}</${head.split(' ')[0]}>`);
  const tree = (depth: number): fc.Arbitrary<string> => {
    if (depth === 0) return element(LEAVES, []);
    const child = tree(depth - 1);
    return fc.oneof(
      child,
      element(WRAPPERS, [child]),
      element(PARENTS, [child, child]),
      element(PARENTS.slice(0, -3), [child, child, child]),
    );
  };
  const runs = { seed: 5, numRuns: Number(process.env.RUNS ?? 300) };

  it('run without an error through writes, frames, suspensions, reloads and a stop', () => {
    const steps = fc.array(
      fc.constantFrom('a', 'b', 'frame', 'frame', 'suspend', 'resume', 'start', 'reload'),
      {
        maxLength: 30,
        size: 'max',
      },
    );
    const property = fc.property(tree(4), steps, (body, steps) => {
      const s = play(body, { a: true, b: false, n: 0 });
      let current = s.tree;
      for (const step of steps) {
        if (step === 'a' || step === 'b') s.bb.set(step, !s.bb.get(step));
        else if (step === 'frame') s.advance(25);
        else if (step === 'reload')
          reload(
            s.world,
            current,
            (current = s.load(body.replace('<A ></A>', '<B></B>').replace('<Slow ></Slow>', '<A></A>'))),
          );
        else void s.agent[step]();
      }
      void s.agent.stop();
      s.advance(1e6);
      // A catch child that never ends holds up a halt until the deadline.
      const errors = s
        .takeErrors()
        .filter(({ message }) => !/lifecycle#0 of .* missed its deadline/.test(message));
      expect([errors, s.active()]).toEqual([[], []]);
      expect(['none', 'done']).toContain(s.agent.state);
      expect(s.world.stats()).toMatchObject({ timers: 0, frameWork: 0 });
    });
    fc.assert(property, runs);
  });

  it('give a tree or a TreeFileError however they are damaged', () => {
    const scrap = fc.oneof(
      fc.constantFrom('<', '>', '"', '&', '&#0;', '{', '{=}', '<!', '/', '@', '<SubTree ID="Main"/>'),
      fc.string({ unit: 'binary', maxLength: 3 }),
    );
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(8), scrap), { minLength: 1, maxLength: 3 });
    const property = fc.property(tree(3), edits, (body, edits) => {
      let text = xml(body);
      for (const [at, cut, put] of edits)
        text = text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut);
      try {
        loadTree(text, { format: 'xml', nodes: { A: bt.wait(1), Slow: bt.wait(1), Say: bt.wait(1) } });
      } catch (error) {
        expect(error).toBeInstanceOf(TreeFileError);
        expect((error as Error).message).not.toMatch(/Cannot read prop|is not a function|NaN/);
      }
    });
    fc.assert(property, runs);
  });
});
