import { FAILURE } from '../../api/events.js';
import type { AnyNode, Child, Duration, KeysOf, Named, Node, Parent, SelfOf } from '../../api/nodes.js';
import { defineNode, isCheck } from '../../kernel/tree/description.js';
import { checkDuration, checkNamed, childrenOf } from '../arguments.js';
import { wakeAfter } from '../waking.js';

/** Stops its child and fails, if the child has no outcome after a time. */
export function timeout<B, S = unknown, C extends AnyNode = never, G = B & KeysOf<C>, GS = S & SelfOf<C>>(
  duration: Duration<G, GS>,
  child: Child<B, S, C>,
  options: Named = {},
): Parent<B, S, C | Node<G, GS>> {
  const label = checkNamed('timeout', options);
  checkDuration(`${label}: the duration`, duration);
  const setTimer = wakeAfter(duration);
  return defineNode<G, GS>({
    kind: 'timeout',
    name: options.name,
    pure: true,
    children: childrenOf(label, [child]),
    isCheck: isCheck(child),
    ready: (n) => n.ready(0),
    start(n) {
      setTimer(n);
      n.run(0);
    },
    onWake: (n) => n.finish(FAILURE),
  }) as Node<unknown>;
}
