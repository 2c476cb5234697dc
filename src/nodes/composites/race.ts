import type { AnyNode, Child, NodeOptions, Parent } from '../../api/nodes.js';
import { builtIn } from '../../tree/definition.js';
import { checkNamed, childrenOf, nameAndTags } from '../arguments.js';

/**
 * Runs its children side by side. The first to succeed or fail gives the result, and the rest are stopped
 * together. To wait for the first success instead, use `parallel(children, { success: 1 })`.
 */
export function race<B, S = unknown, C extends AnyNode = never>(
  rivals: readonly Child<B, S, C>[],
  options: NodeOptions = {},
): Parent<B, S, C> {
  const label = checkNamed('race', options);
  const children = childrenOf(label, rivals);
  if (children.length === 0) throw new TypeError(`${label} needs at least one child, or it would never end.`);
  return builtIn({
    kind: 'race',
    ...nameAndTags(options),
    children,
    order: 'together',
    start: (n) => children.forEach((_, index) => n.run(index)),
  });
}
