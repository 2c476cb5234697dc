import { FAILURE } from '../../api/events.js';
import type { AnyNode, Child, Duration, KeysOf, Named, Node, Parent, SelfOf } from '../../api/nodes.js';
import { defineNode, isCheck } from '../../kernel/tree/description.js';
import { refuse } from '../../support/checks.js';
import { checkDuration, checkNamed, childrenOf } from '../arguments.js';

/** Not ready for `duration` after its child is done, whatever the outcome. Each agent has its own, which all its cooldowns with the same `tag` share. */
export function cooldown<B, S = unknown, C extends AnyNode = never, G = B & KeysOf<C>, GS = S & SelfOf<C>>(
  duration: Duration<G, GS>,
  child: Child<B, S, C>,
  options: Named & { tag?: string } = {},
): Parent<B, S, C | Node<G, GS>> {
  const label = checkNamed('cooldown', options, ['tag']);
  const { name, tag } = options;
  if (tag !== undefined && typeof tag !== 'string') refuse(`${label}: tag`, 'a string', tag);
  checkDuration(`${label}: the duration`, duration);
  return defineNode<G, GS, boolean>({
    kind: 'cooldown',
    name,
    pure: true,
    children: childrenOf(label, [child]),
    isCheck: isCheck(child),
    // When it is over.
    kept: { initial: 0, tag, isTime: true },
    guards: [{ derive: (_, n) => n.reached(n.kept as number) }],
    // Whether the child has been run.
    memory: () => false,
    ready: (n) => (n.test(0) ? n.ready(0) : false),
    start(n) {
      if (!n.test(0)) return n.finish(FAILURE);
      n.effect((outside) => (outside.memory = true));
      n.run(0);
    },
    onDone: (n) =>
      n.effect((outside) => {
        if (outside.memory)
          outside.kept = Math.max(outside.kept as number, outside.now + outside.duration(duration));
      }),
  }) as Node<unknown>;
}
