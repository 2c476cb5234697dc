import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { convertMDSLToJSON } from 'mistreevous';
import * as bt from 'rx-behavior-tree';
import { formatProblem, loadTree, readTreeFile, TreeFileError } from 'rx-behavior-tree/formats';

const errorsOf = (text: string, options = {}) => readTreeFile(text, options).errors.map(formatProblem);
const inRoot = (child: object) => JSON.stringify({ type: 'root', child });

function saidBy(text: string, options = {}) {
  const said: unknown[] = [];
  const Say = (...args) => (said.push(...args), 'mistreevous.succeeded');
  bt.createWorld({ clock: 'manual' }).spawn(loadTree(text, options), { self: { Say } });
  return said;
}

describe('MDSL as people type it', () => {
  it('may have a BOM, CRLF, tabs, comments and any letter case', () => {
    const text = '\uFEFF/* a\r\n * b */\r\nROOT\t{\r\n\r\n\tAction/**/[Say,1,] Entry (Say, 0)\r\n}\r\n';
    expect(saidBy(text)).toEqual([0, 1]);
  });

  it('keeps comment marks and every escaped quote in text', () => {
    expect(saidBy('root { action [Say, "/* a */", "\\"b\\"", "", "C:\\x"] }')).toEqual([
      '/* a */',
      '"b"',
      '',
      'C:\\x',
    ]);
  });

  it('can start from a named root', () => {
    const text = 'root { branch [B] } root [A] { action [Say, 1] } root [B] { action [Say, 2] }';
    expect([saidBy(text), saidBy(text, { main: 'A' })]).toEqual([[2], [1]]);
    expect(errorsOf(text, { main: 'a' })[0]).toContain('no root named "a". Did you mean');
  });
});

describe('JSON', () => {
  it('may have a BOM, comments and types in any letter case', () => {
    const text =
      '\uFEFF// a\r\n{ "type": "ROOT", "child": { "type": "Action", "call": "Say", "args": [1,] } }';
    expect(saidBy(text)).toEqual([1]);
  });
});

describe('faults', () => {
  it('are reported all at once, with their places and the nearest names', () => {
    const text = [
      'root {',
      '  sequnce {',
      '    action [Say, hello] whlie(X)',
      '    branch [Dnace]',
      '  }',
      '}',
      'root [Dance] { wait [5, 1] }',
    ].join('\r\n');
    expect(errorsOf(text).toSorted()).toEqual([
      'tree:2:3: Unknown node "sequnce". Did you mean "sequence"?',
      'tree:3:18: Write "hello" in quotes for text, or $hello for a property of the agent.',
      'tree:3:25: Unknown guard or callback "whlie". Did you mean "while"?',
      expect.stringMatching(/^tree:4:5: Unknown .*"Dnace".* Did you mean "Dance"\?/),
      'tree:7:16: The duration of "wait" must be one number, or a minimum and then a maximum.',
    ]);
  });

  it.each([
    ['', 'The file is empty'],
    ['```mdsl\nroot { action [A] }\n```', 'Markdown fence'],
    ['root { wait', '1:12: Expected'],
    ['root { action [Say, "a] }', '1:21: This text has no closing quote'],
    ['root { wait } /* a', '1:15: This comment has no end'],
    ['root { // a\n wait }', '1:8: MDSL has no line comments'],
    ['root { wait } root { wait }', 'Only one root'],
    ['root { wait } root [A] { wait } root [A] { wait }', 'Two roots are named "A"'],
    ['root { wait } wait', '"wait" must be inside a root'],
    ['root { root { wait } }', 'A root cannot be inside'],
    ['root { flip { wait wait } }', 'exactly one child, but has 2'],
    ['root { all { } }', 'at least one child'],
    ['root { wait { wait } }', 'takes no children'],
    ['root { flip [1] { wait } }', 'takes no arguments'],
    ['root { action }', 'needs the name of a function'],
    ['root { branch }', 'takes one name'],
    ['root { repeat [-1] { wait } }', 'whole numbers, 0 or more'],
    ['root { lotto [1] { wait wait } }', '1 weights for 2 children'],
    ['root { lotto [0] { wait } }', 'a weight above 0'],
    ['root { wait exit(A) exit(B) }', '"exit" twice'],
    ['root { wait exit(A) then fail }', 'can have "then"'],
    ['root { wait while(A) then succed }', 'not "succed"'],
    ['root { branch [A] while(B) } root [A] { wait }', 'takes no guards'],
    ['root { branch [A] } root [A] { branch [B] } root [B] { branch [A] }', 'A -> B -> A'],
    [inRoot({ type: 'actoin' }), '1:24: Unknown node "actoin". Did you mean "action"?'],
    [inRoot({ type: 'wait', duraton: 5 }), '1:39: Unknown field "duraton". Did you mean "duration"?'],
    [inRoot({ type: 'wait', duration: '5' }), 'whole numbers'],
    [inRoot({ type: 'wait', while: 'A' }), 'needs the name of a function'],
    [inRoot({ type: 'wait', while: { call: 'A', succeedOnAbort: 'no' } }), 'must be true or false'],
    [inRoot({ type: 'action', call: 'A', args: 1 }), '"args" must be a list'],
    [inRoot({ type: 'action', call: 'A', args: [{ $: 1 }] }), 'name of a property'],
    [inRoot({ type: 'all', children: [null] }), 'must be an object with a "type"'],
  ])('are named in %j', (text, message) => {
    expect(errorsOf(text)).toEqual([expect.stringContaining(message)]);
  });

  it('do not include what mistreevous ignores, which gets a warning', () => {
    for (const text of [
      inRoot({ type: 'wait', note: 'a' }),
      'root { branch [A] } root [A] while(B) { wait }',
    ])
      expect(readTreeFile(text)).toMatchObject({ errors: [], warnings: [{ line: 1 }] });
  });
});

describe('limits', () => {
  const nested = (depth: number) => `root { ${'flip { '.repeat(depth - 2)} wait ${'}'.repeat(depth - 1)}`;
  const chain = (length: number, body: (next: string) => string) =>
    Array.from({ length }, (_, n) => `root [R${n}] { ${body(`branch [R${n + 1}]`)} }`).join('\n') +
    `root [R${length}] { wait } root { branch [R0] }`;

  it('allow 256 levels and no more', () => {
    expect(errorsOf(nested(256))).toEqual([]);
    expect(errorsOf(JSON.stringify(convertMDSLToJSON(nested(256))))).toEqual([]);
    const json = `${'{"type":"root","child":'.repeat(50_000)}0${'}'.repeat(50_000)}`;
    for (const text of [nested(257), nested(100_000), json, chain(5000, (next) => next)])
      expect(errorsOf(text)).toEqual([expect.stringContaining('256')]);
  });

  it('refuse an expansion before anything is built', () => {
    const Leaf = jest.fn(() => bt.wait(1));
    const text = chain(60, (next) => `all { action [Leaf] ${next} ${next} }`);
    expect(errorsOf(text, { nodes: { Leaf } })).toEqual([expect.stringContaining('1,000,000 nodes')]);
    expect(Leaf).not.toHaveBeenCalled();
  });
});

describe('any text gives a tree or a TreeFileError', () => {
  const sample = `root entry(A) { /* c */ lotto [1, 2] { branch [B] retry [1, 2] until(C, $d) then succeed { wait [5] } } }
    root [B] { all step(E) { action [F, "g", 1] condition [H] exit(I) } }`;
  const odd = [
    '"',
    '\\',
    '/*',
    '\0',
    '\uD800',
    '1e999',
    '-1',
    '__proto__',
    'constructor',
    'null',
    '[]',
    '{}',
    '"root"',
  ];

  it.each([
    ['mdsl', sample],
    ['mistreevous', JSON.stringify(convertMDSLToJSON(sample))],
  ] as const)('in the format %s', (format, text) => {
    const tokens = text.match(/"\w*"|\w+|[^]/g)!;
    const edit = fc.tuple(fc.nat(tokens.length), fc.nat(3), fc.constantFrom('', ...odd, ...tokens));
    const mutant = fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => {
      return edits
        .reduce((list, [at, count, token]) => list.toSpliced(at, count, token), [...tokens])
        .join('');
    });
    const property = fc.property(fc.oneof({ arbitrary: mutant, weight: 9 }, fc.string()), (input) => {
      try {
        expect(loadTree(input, { format }).name).toBe('tree');
      } catch (error) {
        if (!(error instanceof TreeFileError)) throw error;
        expect(error.message).not.toMatch(/Cannot read|is not a function|is not iterable/);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe('the corpus of real files', () => {
  const corpus = path.join(__dirname, '../../../shared/formats/corpus');
  if (!existsSync(corpus)) return it.skip('is skipped, since ../shared/formats is absent', () => {});
  const names = readdirSync(corpus, { recursive: true, encoding: 'utf8' });

  it.each(names.filter((name) => /\.mdsl$|^mistreevous.*\.json$/.test(name)))('loads %s', (name) => {
    const file = readTreeFile(readFileSync(path.join(corpus, name), 'utf8'));
    expect(file).toMatchObject({ errors: [], warnings: [], tree: expect.anything() });
  });
});
