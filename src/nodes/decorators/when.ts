import { FAILURE } from '../../api/events.js';
import type { AnyNode, Child, Guard, GuardOptions, KeysOf, Node, Parent, SelfOf } from '../../api/nodes.js';
import { defineNode, isCheck } from '../../kernel/tree/description.js';
import { checkNamed, childrenOf, filtered, GUARD_TIMES } from '../arguments.js';

/** Runs its child while the guard is truthy. When the guard turns falsy it stops the child and fails (S3). */
export function when<B, S = unknown, C extends AnyNode = never, G = B & KeysOf<C>, GS = S & SelfOf<C>>(
  guard: Guard<G, GS>,
  child: Child<B, S, C>,
  options: GuardOptions = {},
): Parent<B, S, C | Node<G, GS>> {
  return defineNode<G, GS>({
    kind: 'when',
    children: childrenOf(checkNamed('when', options, GUARD_TIMES), [child]),
    name: options.name,
    guards: [filtered(guard, options)],
    isCheck: isCheck(child),
    ready: (n) => (n.watch(0) ? n.ready(0) : false),
    holds: (n) => Boolean(n.watch(0)),
    start: (n) => (n.watch(0) ? n.run(0) : n.finish(FAILURE)),
    onChange(n) {
      if (!n.watch(0)) n.finish(FAILURE);
    },
  }) as Node<unknown>;
}
