import { FAILURE, SUCCESS } from '../../api/events.js';
import type { AnyNode, Child, Named, Parent } from '../../api/nodes.js';
import { defineNode, isCheck } from '../../kernel/tree/description.js';
import { checkNamed, childrenOf } from '../arguments.js';

/** Runs its children in order until one fails. Its entry guards are its leading conditions and the child after them. */
export function sequence<B, S = unknown, C extends AnyNode = never>(
  steps: readonly Child<B, S, C>[],
  options: Named = {},
): Parent<B, S, C> {
  const children = childrenOf(checkNamed('sequence', options), steps);
  const last = children.length - 1;
  const firstStep = children.findIndex((child) => !isCheck(child));
  const entries = firstStep < 0 ? children.length : firstStep + 1;
  return defineNode({
    kind: 'sequence',
    name: options.name,
    pure: true,
    children,
    entries,
    isCheck: firstStep < 0,
    order: 'inTurn',
    finite: true,
    ready(n) {
      for (let index = 0; index < entries; index++) {
        const readiness = n.ready(index);
        if (readiness !== SUCCESS) return readiness;
      }
      return entries > last ? SUCCESS : true;
    },
    start: (n) => (last < 0 ? n.finish(SUCCESS) : n.run(0)),
    onOutcome: (_, index, result) => (result === FAILURE || index === last ? result : undefined),
    onChild: (n, index) => n.run(index + 1),
  });
}
