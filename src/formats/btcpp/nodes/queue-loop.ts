import { defineNode, FAILURE, RUNNING } from '../../../index.js';
import type { Values } from '../../../internal.js';
import { finishAs, SKIP_FLAG, SKIPPED, weigh } from './status.js';
import type { Verdict } from './gate.js';
import type { Call, Outside, Part } from './status.js';

/** Where a loop takes its items from, and what it does with them. */
interface QueueLoop {
  /** A queue key, which the loop drains, or the items themselves. */
  readonly queue: string | readonly unknown[];
  /** Makes items of a key that holds text. */
  readonly parse: (text: string) => unknown[];
  readonly into: string | undefined;
  readonly ifEmpty: Verdict;
}

/** Runs its child for each item of a queue, until the child fails. */
export function queueLoop(name: string | undefined, options: QueueLoop, child: Part): Part {
  const { queue, parse, into, ifEmpty } = options;
  const take = (outside: Outside<number>): { item: unknown } | undefined => {
    if (typeof queue !== 'string')
      return outside.memory < queue.length ? { item: queue[outside.memory++] } : undefined;
    const content = outside.values[queue];
    if (typeof content === 'string') outside.blackboard.set(queue, parse(content));
    return content === undefined ? undefined : outside.dequeue(queue);
  };
  const handOverNext = (outside: Outside<number>) => {
    const entry = take(outside);
    if (entry !== undefined && into !== undefined) outside.blackboard.set(into, entry.item);
    return entry !== undefined;
  };
  const round = (n: Call<number>) => {
    if (n.effect(handOverNext)) n.run(0);
    else if (ifEmpty === RUNNING) n.test(0);
    else finishAs(n, ifEmpty);
  };
  const node = defineNode<Values, unknown, number>({
    kind: 'loop',
    name,
    pure: true,
    children: [child.node],
    guards: [{ derive: (bb) => (typeof queue === 'string' ? bb[queue] : undefined) }],
    kept: SKIP_FLAG,
    // A child may refill a key's queue for ever.
    finite: typeof queue !== 'string',
    memory: () => 0,
    start: round,
    onOutcome: (n, _, result) =>
      weigh(n, child, result, (_outside, status) => (status === FAILURE ? FAILURE : undefined)),
    onChild: round,
    onChange: (n) => (n.active < 0 ? round(n) : undefined),
  });
  return { node, canSkip: ifEmpty === SKIPPED };
}
