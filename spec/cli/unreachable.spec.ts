import fc from 'fast-check';
import * as bt from 'rx-behavior-tree';
import { findUnreachable } from '../../src/cli/unreachable.js';
import { checkTree } from '../../src/internal.js';

type Node = bt.Node<{ open: boolean }>;

const { action, forceFailure, forceSuccess, forever, invert, repeat, retry, selector, sequence, wait } = bt;
const work: Node = action((ctx) => ctx.random() < 0.5);
const guarded = (child: Node): Node => bt.when((bb: { open: boolean }) => bb.open, child);
const last = action(() => true, { name: 'last' });
const compile = (root: Node) => bt.defineTree({ open: false }, root);
const unreachableIn = (tree: unknown) => findUnreachable(checkTree('tree', tree).nodes);

describe('a branch is unreachable', () => {
  it.each<[string, Node, string]>([
    ['after an endless loop', sequence([forever(work), last]), 'the forever before it never ends'],
    [
      'after an action that only holds',
      sequence([action({ name: 'hold' }), last]),
      '"hold" before it never succeeds',
    ],
    ['after a repeat with no limit', sequence([repeat(work), last]), 'the repeat before it never succeeds'],
    [
      'after a nested failure',
      sequence([guarded(sequence([work, forceFailure(work)])), last]),
      'never succeeds',
    ],
    ['below a wait', selector([wait(1), last]), 'the wait before it never fails'],
    ['below a retry with no limit', selector([retry(work), last]), 'the retry before it never fails'],
    [
      'below an inverted failure',
      selector([invert(forceFailure(work)), last]),
      'the invert before it never fails',
    ],
  ])('%s', (_, root, cause) => {
    const found = unreachableIn(compile(root));
    expect(found.map(({ node }) => node.info.name)).toEqual(['last']);
    expect(found[0]!.message).toContain(cause);
  });

  it.each<[string, Node]>([
    ['a loop that has entry guards', selector([forever(guarded(work)), last])],
    ['a guarded success', selector([guarded(forceSuccess(work)), last])],
    ['a counted loop', sequence([repeat(work, { times: 2 }), last])],
    ['an endless loop with a time limit', selector([bt.timeout(5, forever(work)), last])],
  ])('but not after %s', (_, root) => expect(unreachableIn(compile(root))).toEqual([]));

  it('only if no run ever starts it', () => {
    const leaves = [
      work,
      wait(1),
      action({}),
      bt.condition((bb: any) => bb.open),
      bt.waitUntil((bb: any) => bb.open),
    ];
    const decorators: ((child: Node) => Node)[] = [
      ...[forever, forceFailure, forceSuccess, invert, repeat, retry, guarded],
      (child) => repeat(child, { times: 2 }),
      (child) => retry(child, { attempts: 2 }),
      (child) => bt.timeout(2, child),
      (child) => bt.delay(1, child),
    ];
    const composites: any[] = [sequence, sequence, selector, selector, bt.parallel, bt.race, bt.waitAll];
    const trees = (depth: number): fc.Arbitrary<Node> => {
      if (depth === 0) return fc.constantFrom<Node>(...leaves);
      const child = trees(depth - 1);
      const children = fc.array(child, { minLength: 2, maxLength: 3 });
      return fc.oneof(
        trees(0),
        fc.tuple(fc.constantFrom(...decorators), child).map(([wrap, node]) => wrap(node)),
        fc.tuple(fc.constantFrom(...composites), children).map(([join, nodes]) => join(nodes)),
      );
    };
    let warnings = 0;
    const neverStarts = fc.property(trees(3), fc.array(fc.boolean(), { minLength: 8 }), (node, writes) => {
      const tree = compile(
        bt.parallel([sequence([node, last]), selector([node, last])].map((root) => forever(root))),
      );
      const paths = unreachableIn(tree).map(({ node }) => node.info.path);
      warnings += paths.length;
      const world = bt.createWorld({ clock: 'manual', seed: 1 });
      const started = new Set<string>();
      world.events({ state: 'initializing' }).subscribe((event) => started.add(event.node.path));
      const { blackboard } = world.spawn(tree);
      for (const open of writes) {
        blackboard.set('open', open);
        world.advance(1);
      }
      expect(paths.filter((path) => started.has(path))).toEqual([]);
    });
    fc.assert(neverStarts, { seed: 1, numRuns: 1000 });
    expect(warnings).toBeGreaterThan(100);
  });
});
