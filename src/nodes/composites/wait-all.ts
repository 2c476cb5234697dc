import { FAILURE, SUCCESS } from '../../api/events.js';
import type { AnyNode, Child, Named, Parent } from '../../api/nodes.js';
import { defineNode } from '../../kernel/tree/description.js';
import { checkNamed, childrenOf } from '../arguments.js';

/** Runs its children side by side, each to its end even if another fails. Succeeds if all of them did. */
export function waitAll<B, S = unknown, C extends AnyNode = never>(
  branches: readonly Child<B, S, C>[],
  options: Named = {},
): Parent<B, S, C> {
  const children = childrenOf(checkNamed('waitAll', options), branches);
  return defineNode({
    kind: 'waitAll',
    name: options.name,
    pure: true,
    children,
    order: 'together',
    memory: () => ({ success: 0, failure: 0 }),
    start: (n) => (children.length === 0 ? n.finish(SUCCESS) : children.forEach((_, index) => n.run(index))),
    onOutcome: (n, _, result) =>
      n.effect(({ memory: counts }) => {
        counts[result]++;
        if (counts.success + counts.failure < children.length) return undefined;
        return counts.failure === 0 ? SUCCESS : FAILURE;
      }),
  });
}
