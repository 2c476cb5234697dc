import * as bt from 'rx-behavior-tree';
import { kindOf } from './kinds.js';
import type { Probe } from './probe.js';
import { nodesOf, UNITS, type Board, type NodeSpec } from './scenario.js';

// Puts `c` 32 places after `a`, where a bit mask of keys would confuse the two.
const PADDING = Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`unused${i}`, 0]));

/** Comes first, so that a script's node is not its only step. */
const EMPTY_STEP = bt.sequence<Board>([], { name: 'empty' });

const MOUNTS: Record<NonNullable<NodeSpec['mounted']>, (node: bt.Node<Board>) => bt.Node<Board>> = {
  subtree: (node) => bt.subtree(() => node),
  hook: (node) => bt.action({ run: () => node, stopTimeout: Infinity }),
  script: (node) =>
    bt.action({
      *run() {
        yield EMPTY_STEP;
        yield node;
      },
      stopTimeout: Infinity,
    }),
};

function buildNode(spec: NodeSpec, probe: Probe): bt.Node<Board> {
  const children = spec.children.map((child) => buildNode(child, probe));
  const roles = Object.fromEntries(spec.children.map(({ role }, i) => [role, children[i]]));
  const materials = { name: spec.name, probe, children, child: children[0]!, roles };
  const node = kindOf(spec).build(spec.options, materials);
  return spec.mounted ? MOUNTS[spec.mounted](node) : node;
}

/** The `consume` nodes of a tree. */
export const consumersOf = (tree: NodeSpec): NodeSpec[] =>
  nodesOf(tree).filter(({ kind }) => kind === 'consume');

/** The tree that a description stands for. Its leaves and guards report to `probe`. */
export function buildTree(spec: NodeSpec, probe: Probe): bt.Tree<Board> {
  const items = Object.fromEntries(consumersOf(spec).map(({ name }) => [name, 0]));
  const defaults: Board = {
    a: 0,
    b: 0,
    ...PADDING,
    c: 0,
    jobs: [],
    stimuli: [],
    ...UNITS,
    item: 0,
    ...items,
  };
  return bt.defineTree(defaults, buildNode(spec, probe), { name: 'random' });
}
