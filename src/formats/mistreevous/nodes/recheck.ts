import type { Blackboard } from '../../../index.js';
import { builtIn, checkNode } from '../../../internal.js';
import type { Values } from '../../../internal.js';
import type { FileNode } from '../../loading/build.js';

// mistreevous reads the guards above a node before that node starts, so polling each frame is too late: a
// shot that empties the gun must not be followed by another. Methods that serve as guards therefore also
// read one private key, which is touched before the next child starts (R3).

const PULSE = '@pulse';

/** The top of a tree. It holds the key. */
export function root(child: FileNode): FileNode {
  return builtIn<Values>({
    kind: 'root',
    children: [child],
    keys: { own: { [PULSE]: 0 }, keep: true },
  });
}

/** The top of a tree that is to be part of another, whose key it must use. */
export function withoutRoot(top: FileNode): FileNode {
  return top.kind === 'root' ? (checkNode('The tree', top).children[0] as FileNode) : top;
}

/** In a guard: subscribes it to `recheck`. */
export function heedRechecks(bb: Readonly<Values>): void {
  void bb[PULSE];
}

/** Has the active guards read again before any further node starts. */
export function recheck({ blackboard }: { readonly blackboard: Blackboard<Values> }): void {
  blackboard.touch(PULSE);
}
