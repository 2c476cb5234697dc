import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import * as bt from 'rx-behavior-tree';
import { loadTree, readTreeFile, TreeFileError } from 'rx-behavior-tree/formats';
import schema from '../../src/formats/json/tree.schema.json';
import { errorsOf, file, messagesOf } from './json-support';

const nodes = { walk: bt.wait(1) };
const call = (tree) => ({ type: 'subtree', tree });
const nest = (depth, wrap, core: unknown = 'walk') => Array.from({ length: depth }).reduce(wrap, core);
const invert = (child) => ({ type: 'invert', child });

describe('errors', () => {
  it('come all at once and in order, with line, column and the nearest name', () => {
    const text = `{ "format": "rx-behavior-tree/tree", "version": 1, "blackboard": { "hunger": 0 },
"root": { "type": "selector", "prempt": "stop", "children": [
{ "type": "condition", "guard": "\\"a\\" < hungr" },
{ "type": "sequnce" },
"wlak",
{ "type": "wait", "duration": -1 },
{ "type": "when", "guard": "hunger >", "chld": "walk" },
{ "type": "parallel", "success": 2, "children": ["walk"] },
{ "type": "walk" },
{ "type": "delay", "child": "walk", "child": "walk" }
] } }`;
    expect(errorsOf(text, { nodes, file: 'a.json' })).toMatchInlineSnapshot(`
     [
       "a.json:2:31: selector has no option "prempt". Did you mean "preempt"?",
       "a.json:3:42: Unknown key "hungr". Did you mean "hunger"? If it is a new key, give it a default in "blackboard".",
       "a.json:4:11: Unknown type of node "sequnce". Did you mean "sequence"?",
       "a.json:5:1: Unknown node "wlak". Supply it in "nodes". Did you mean "walk"?",
       "a.json:6:31: wait: "duration" must be a number of milliseconds, 0 or more, or [min, max], or an expression in a string, but is -1.",
       "a.json:7:37: when: "guard": Expected a value but end of input found.",
       "a.json:7:40: when has no option "chld". Did you mean "child"?",
       "a.json:8:1: parallel: success must be a whole number, from 0 to 1, but is 2.",
       "a.json:9:11: Unknown type of node "walk". Write { "type": "call", "node": "walk" } for a node of the host.",
       "a.json:10:1: delay needs "duration": a number of milliseconds, 0 or more, or [min, max], or an expression in a string.",
       "a.json:10:37: "child" is given twice.",
     ]
    `);
  });

  it('are thrown by loadTree as one error', () => {
    expect(() => loadTree(file('wlak'), { nodes })).toThrow(TreeFileError);
  });

  it.each([
    ['{ "format": 1\r\n "x": 2 }', /^tree:2:2: This is not valid JSON: comma expected/],
    ['{}', /must be an object with "format"/],
    [file('walk', { version: 2, more: 1 }), /has version 2, and this release reads up to 1/],
    [file(undefined), /needs a "root"/],
    [file({ type: 'set', key: 'x' }), /either "value", a constant, or "from"/],
    [file({ type: 'condition', guard: 'self.hp' }), /"self" cannot be watched/],
    [file({ type: 'constructor' }), /Unknown type of node/],
    [file({ type: 'SEQUENCE' }), /Did you mean "sequence"/],
    [file('toString'), /Unknown node "toString"/],
    [file(call('rest'), { subtrees: { rests: 'walk' } }), /Did you mean "rests"/],
    [file('walk', { subtrees: { unused: { type: 'wait' } } }), /wait needs "duration"/],
  ])('name the cause in %s', (text, cause) => {
    expect(errorsOf(text, { nodes })).toEqual([expect.stringMatching(cause)]);
  });

  it('name a misspelt port, but not one that is left out', () => {
    const go = ({ target, speed }) => bt.wait(target || speed ? 1 : 2);
    expect(messagesOf(file({ type: 'call', node: 'go', ports: { tagret: 1 } }), { nodes: { go } })).toEqual([
      '"go" has no port "tagret". Did you mean "target"?',
    ]);
  });

  it('name the subtrees of a recursion', () => {
    const subtrees = { a: invert(call('b')), b: call('a') };
    expect(messagesOf(file(call('a'), { subtrees }))).toEqual(['Subtree "a" is recursive: a -> b -> a.']);
  });
});

describe('includes', () => {
  const library = (subtrees, ...include) => file(undefined, { subtrees, include });
  const read = (files) =>
    readTreeFile(files['ai/main.json'], { nodes, file: 'ai/main.json', resolve: (path) => files[path] });
  const main = file(call('a'), { include: ['lib/a.json', '.\\b.json'] });

  it('are relative to the including file, and each is read once', () => {
    const files = {
      'ai/main.json': main,
      'ai/lib/a.json': library({ a: call('b') }, '../b.json'),
      'ai/b.json': library({ b: 'walk' }),
    };
    expect(read(files)).toMatchObject({ errors: [], tree: expect.anything() });
  });

  it('have their cycles and missing files named, in the file that includes them', () => {
    const files = { 'ai/main.json': main, 'ai/lib/a.json': library({ a: 'walk' }, '../main.json') };
    expect(read(files).errors).toMatchObject([
      {
        file: 'ai/lib/a.json',
        message: 'The includes form a cycle: ai/main.json -> ai/lib/a.json -> ai/main.json.',
      },
      { file: 'ai/main.json', message: 'Cannot include "ai/b.json": there is no such file.' },
    ]);
  });

  it('may not define a subtree again', () => {
    const files = {
      'ai/main.json': main,
      'ai/lib/a.json': library({ a: 'walk' }),
      'ai/b.json': library({ a: 'walk' }),
    };
    expect(read(files).errors).toMatchObject([{ message: 'Subtree "a" is also defined in ai/lib/a.json.' }]);
  });

  it('need no root of their own', () => {
    expect(readTreeFile(library({ a: 'walk' }))).toMatchObject({ kind: 'library', errors: [] });
  });
});

describe('limits', () => {
  const chain = (length, link) => ({
    subtrees: Object.fromEntries(
      Array.from({ length }, (_, i) => [`t${i}`, i ? link(call(`t${i - 1}`)) : 'walk']),
    ),
  });
  const utility = (node) => ({ type: 'utility', branches: [{ score: 1, node }] });
  const brackets = { type: 'condition', guard: `${'('.repeat(255)}1${')'.repeat(255)}` };

  it('allow 256 levels of nodes, with 256 of an expression below them', () => {
    expect(messagesOf(file(nest(255, utility, brackets)))).toEqual([]);
  });

  it.each([
    ['over 10 MB', () => file('walk') + ' '.repeat(10 * 2 ** 20), /too large/],
    ['257 levels', () => file(nest(256, invert)), /256 deep/],
    [
      'deep nesting in an unused subtree',
      () => file('walk', { subtrees: { a: nest(770, invert, brackets) } }),
      /256 deep/,
    ],
    ['endless brackets', () => '{"a":'.repeat(100_000), /too deep/],
    [
      'a long chain of subtrees',
      () =>
        file(
          call('t4999'),
          chain(5000, (inner) => inner),
        ),
      /256 deep/,
    ],
    [
      'subtrees that double',
      () =>
        file(
          call('t59'),
          chain(60, (inner) => ({ type: 'race', children: [inner, inner] })),
        ),
      /1,000,000 nodes/,
    ],
  ])('refuse %s', (_, text, cause) => {
    expect(messagesOf(text(), { nodes })).toEqual([expect.stringMatching(cause)]);
  });

  it('refuse includes that never end', () => {
    const text = file('walk', { include: ['more/x.json'] });
    expect(messagesOf(text, { nodes, resolve: () => text })).toEqual([
      'Includes are nested more than 256 deep.',
    ]);
  });
});

describe('any input gives a tree or errors', () => {
  const fixture = readFileSync(`${__dirname}/fixtures/guard.v1.json`, 'utf8');
  const holds = (texts: fc.Arbitrary<string>) =>
    fc.assert(
      fc.property(texts, (text) => {
        const { tree, errors, kind } = readTreeFile(text, { format: 'json' }, () => nodes.walk);
        expect(tree !== undefined || kind === 'library').toBe(errors.length === 0);
        for (const { message } of errors)
          expect(message).not.toMatch(/Cannot read prop|is not (a function|iterable)|call stack/);
      }),
      { seed: 5, numRuns: 1000 },
    );

  it('when text is cut and spliced', () => {
    const edit = fc.tuple(fc.nat(fixture.length), fc.nat(12), fc.string({ maxLength: 3 }));
    holds(edit.map(([at, length, put]) => fixture.slice(0, at) + put + fixture.slice(at + length)));
  });

  it('when nodes have fields of any kind', () => {
    const types = schema.definitions.node.anyOf[1]!.allOf!;
    const { node } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom('a', 'x > 1', '__proto__', '', 0, 1, true, null, {}),
        fc.jsonValue({ maxDepth: 1 }),
        tie('node'),
        fc.array(tie('node'), { maxLength: 2 }),
      ),
      node: fc.constantFrom(...types).chain(({ if: test, then }) =>
        fc.record(
          {
            ...Object.fromEntries(Object.keys(then.properties).map((name) => [name, tie('value')])),
            type: fc.constant(test.properties.type.const),
          },
          { requiredKeys: then.required as never },
        ),
      ),
    }));
    const top = fc.dictionary(
      fc.constantFrom(...Object.keys(schema.properties)),
      fc.jsonValue({ maxDepth: 2 }),
      { maxKeys: 1 },
    );
    holds(fc.tuple(node, top).map(([root, rest]) => file(root, rest)));
  });
});
