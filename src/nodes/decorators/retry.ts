import { SUCCESS } from '../../api/events.js';
import type { AnyNode, Child, Duration, KeysOf, Node, NodeOptions, Parent, SelfOf } from '../../api/nodes.js';
import { builtIn } from '../../tree/definition.js';
import type { BuiltInScope } from '../../tree/spec.js';
import { checkCount } from '../../support/checks.js';
import { checkDuration, checkNamed, childrenOf, nameAndTags } from '../arguments.js';
import { countedRounds, nextRound, runWhenReady } from './rounds.js';

/** How often and how soon `retry` tries again. */
export interface RetryOptions<B, S> extends NodeOptions {
  /** How many failures end it. Default: no limit. */
  attempts?: number;
  /** The time from one attempt's `done` to the next attempt. */
  delay?: Duration<B, S>;
}

/** Runs its child until it succeeds, or has failed `attempts` times. With no limit, it sleeps while the child is not ready. */
export function retry<B, S = unknown, C extends AnyNode = never, G = B & KeysOf<C>, GS = S & SelfOf<C>>(
  child: Child<B, S, C>,
  options: RetryOptions<G, GS> = {},
): Parent<B, S, C | Node<G, GS, never>> {
  const label = checkNamed('retry', options, ['attempts', 'delay']);
  const { attempts = Infinity, delay = 0 } = options;
  checkCount(`${label}: attempts`, attempts, 1);
  checkDuration(`${label}: delay`, delay);
  const isEndless = attempts === Infinity;
  const attempt = isEndless ? runWhenReady : (n: BuiltInScope<G, GS, number>) => n.run(0);
  return builtIn<G, GS, number>({
    kind: 'retry',
    params: [options.attempts, options.delay],
    ...nameAndTags(options),
    children: childrenOf(label, [child]),
    finite: !isEndless,
    waits: isEndless || delay !== 0,
    ready: 'all',
    ...countedRounds(
      (status) => status !== SUCCESS,
      () => attempts,
    ),
    start: attempt,
    onChild(n) {
      const pause = n.duration(delay, n.memory);
      if (pause > 0) n.wake(pause);
      else (isEndless ? nextRound : attempt)(n);
    },
    onChange: isEndless ? nextRound : undefined,
    onWake: attempt,
  }) as Node<unknown, unknown, never>;
}
