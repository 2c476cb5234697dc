import type { Scope, Surroundings } from '../../api/contract.js';
import { SUCCESS } from '../../api/events.js';
import type { AnyNode, Child, Duration, KeysOf, Named, Node, Parent, SelfOf } from '../../api/nodes.js';
import { defineNode } from '../../kernel/tree/description.js';
import { checkCount } from '../../support/checks.js';
import { checkDuration, checkNamed, childrenOf } from '../arguments.js';
import { nextRound, runWhenReady } from './rounds.js';

/** How often and how soon `retry` tries again. */
export interface RetryOptions<B, S> extends Named {
  /** How many failures end it. Default: no limit. */
  attempts?: number;
  /** The time from one attempt's `done` to the next attempt. */
  delay?: Duration<B, S>;
}

/** Runs its child until it succeeds, or has failed `attempts` times. With no limit, it sleeps while the child is not ready. */
export function retry<B, S = unknown, C extends AnyNode = never, G = B & KeysOf<C>, GS = S & SelfOf<C>>(
  child: Child<B, S, C>,
  options: RetryOptions<G, GS> = {},
): Parent<B, S, C | Node<G, GS>> {
  const label = checkNamed('retry', options, ['attempts', 'delay']);
  const { name, attempts = Infinity, delay = 0 } = options;
  checkCount(`${label}: attempts`, attempts, 1);
  checkDuration(`${label}: delay`, delay);
  const isEndless = attempts === Infinity;
  const attempt = isEndless ? runWhenReady : (n: Scope<G, GS, number>) => n.run(0);
  const pause = (outside: Surroundings<G, GS, number>) => {
    const time = outside.duration(delay, outside.memory);
    if (time > 0) outside.wake(time);
    return time > 0;
  };
  return defineNode<G, GS, number>({
    kind: 'retry',
    name,
    pure: true,
    children: childrenOf(label, [child]),
    chooses: true,
    loops: isEndless,
    finite: !isEndless,
    // The failures so far.
    memory: () => 0,
    ready: (n) => n.ready(0),
    start: attempt,
    onOutcome: (n, _, result) =>
      result === SUCCESS || n.effect((outside) => ++outside.memory >= attempts) ? result : undefined,
    onChild(n) {
      if (!n.effect(pause)) (isEndless ? nextRound : attempt)(n);
    },
    onChange: isEndless ? nextRound : undefined,
    onWake: attempt,
  }) as Node<unknown>;
}
