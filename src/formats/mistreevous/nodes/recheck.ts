import type { Blackboard } from '../../../index.js';
import { builtIn, checkNode } from '../../../internal.js';
import type { BuiltInScope, Values } from '../../../internal.js';
import type { FileNode } from '../../loading/build.js';

// mistreevous reads the guards above a node before that node starts, so polling each frame is too late: a
// shot that empties the gun must not be followed by another. Methods that serve as guards therefore also
// read one private key, which is touched before the next child starts (R3).

const RECHECK_KEY = '@pulse';

/** The root node, which owns the key. */
export function root(child: FileNode): FileNode {
  return builtIn<Values>({
    kind: 'root',
    children: [child],
    keys: { own: { [RECHECK_KEY]: 0 }, keep: true },
  });
}

/** Strips the root from a tree that becomes a branch of another, so that it uses the outer tree's key. */
export function withoutRoot(top: FileNode): FileNode {
  return top.kind === 'root' ? (checkNode('The tree', top).children[0] as FileNode) : top;
}

/** Call this in a guard, so that `recheck` evaluates it again. */
export function subscribeToRechecks(bb: Readonly<Values>): void {
  void bb[RECHECK_KEY];
}

/** Evaluates the active guards again before any further node starts. */
export function recheck({ blackboard }: { readonly blackboard: Blackboard<Values> }): void {
  blackboard.touch(RECHECK_KEY);
}

/** The same from a node's callback. It costs next to nothing in a tree with no method as a guard. */
export function recheckFrom(n: Pick<BuiltInScope, 'touchIfRead'>): void {
  n.touchIfRead(RECHECK_KEY);
}
