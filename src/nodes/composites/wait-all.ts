import type { AnyNode, Child, NodeOptions, Parent } from '../../api/nodes.js';
import { builtIn } from '../../tree/definition.js';
import { checkNamed, childrenOf, nameAndTags } from '../arguments.js';
import { toTheEnd } from './together.js';

/** Runs its children side by side, each to its end even if another fails. Succeeds if all of them did. */
export function waitAll<B, S = unknown, C extends AnyNode = never>(
  branches: readonly Child<B, S, C>[],
  options: NodeOptions = {},
): Parent<B, S, C> {
  const children = childrenOf(checkNamed('waitAll', options), branches);
  return builtIn({
    kind: 'waitAll',
    ...nameAndTags(options),
    children,
    ...toTheEnd(children.length, children.length),
  });
}
