import { action, FAILURE, SUCCESS } from '../../../index.js';
import type { Node, Result } from '../../../index.js';
import { builtIn, inTurn, together, toTheEnd } from '../../../internal.js';
import type { BuiltInScope, Counts, Values } from '../../../internal.js';
import type { FileNode } from '../../loading/build.js';
import { recheckFrom } from './recheck.js';

/** No number (for ever), one, or a minimum and a maximum. */
type Bounds = readonly number[];

type Call<M> = BuiltInScope<Values, unknown, M>;

function draw([min = Infinity, max = min]: Bounds, n: Call<unknown>): number {
  return min === max ? min : min + Math.floor(n.random() * (max - min + 1));
}

/**
 * `sequence` or `selector`. Unlike the engine's own, it rechecks the guards above it before each child, and
 * does not look ahead at later children's guards.
 */
export function ordered(kind: 'sequence' | 'selector', children: readonly FileNode[]): FileNode {
  return builtIn({
    kind,
    children: children as Node<unknown>[],
    chooses: kind === 'selector',
    ...inTurn(children.length, kind === 'sequence' ? SUCCESS : FAILURE, { runFrom: runAfterGuards }),
  });
}

function runAfterGuards(n: BuiltInScope<unknown>, index: number): void {
  recheckFrom(n);
  n.run(index);
}

/** A loop's memory. Only a random limit is stored, since a reload may change a fixed one. */
interface Rounds {
  done: number;
  drawn?: number;
}

function endRound(n: Call<Rounds>): void {
  n.memory.done++;
  n.wake('frame');
}

/** `repeat` or `retry`. Unlike the engine's own, it waits for a frame after every round, the last too. */
export function loop(kind: 'repeat' | 'retry', rounds: Bounds, child: FileNode): FileNode {
  const repeatsAfter: Result = kind === 'repeat' ? SUCCESS : FAILURE;
  const hasRoundsLeft = (n: Call<Rounds>) => {
    const { memory } = n;
    return memory.done < (rounds.length === 2 ? (memory.drawn ??= draw(rounds, n)) : rounds[0]!);
  };
  const round = (n: Call<Rounds>) =>
    rounds.length === 0 || hasRoundsLeft(n) ? n.run(0) : n.finish(repeatsAfter);
  return builtIn<Values, unknown, Rounds>({
    // Snapshots match memory by kind, and this memory differs from that of the engine's loops.
    kind: `${kind}PerFrame`,
    children: [child],
    finite: rounds.length > 0,
    memory: () => ({ done: 0 }),
    start: round,
    onOutcome: (_n, _index, result) => (result === repeatsAfter ? undefined : result),
    onChild: endRound,
    onWake: round,
  });
}

/** Timers fire before guards are polled, so a wait whose time is up lets the guards go first, once. */
function yieldToGuards(n: Call<boolean>): boolean {
  if (n.memory) return false;
  n.memory = true;
  recheckFrom(n);
  n.wake(0);
  return true;
}

/** Succeeds after a time, unless a guard above it aborts it first. With no duration, it runs until stopped. */
export function wait(duration: Bounds): FileNode {
  if (duration.length === 0) return action({ name: 'wait' });
  const beginWaiting = (n: Call<boolean>) => {
    const time = draw(duration, n);
    if (time !== 0) n.wake(time);
    return time !== 0;
  };
  return builtIn<Values, unknown, boolean>({
    kind: 'wait',
    // Whether the time is up.
    memory: () => false,
    start(n) {
      if (!beginWaiting(n)) n.finish(SUCCESS);
    },
    onWake(n) {
      if (!yieldToGuards(n)) n.finish(SUCCESS);
    },
  });
}

/** Runs every child to its end, side by side. Succeeds if any did. */
export function all(children: readonly FileNode[]): FileNode {
  return builtIn({ kind: 'all', children: children as Node<unknown>[], ...toTheEnd(children.length, 1) });
}

/** `parallel` or `race`. Unlike the engine's own, it lets every child run in the current frame before it ends. */
export function parallel(children: readonly FileNode[], needed?: number): FileNode {
  const count = children.length;
  const outcomeOf = ({ success, failure }: Counts) =>
    success >= (needed ?? count) ? SUCCESS : failure > count - (needed ?? count) ? FAILURE : undefined;
  const endIfCertain = (n: BuiltInScope<unknown, unknown, Counts>) => {
    if (outcomeOf(n.memory)) n.wakeLast();
  };
  return builtIn<unknown, unknown, Counts>({
    kind: 'parallel',
    params: [needed, undefined],
    children: children as Node<unknown>[],
    waits: false,
    ...together(count, ({ memory }) =>
      memory.success + memory.failure === count ? outcomeOf(memory) : undefined,
    ),
    onChild: endIfCertain,
    // It may have been suspended in between.
    onChange: endIfCertain,
    onWake: (n) => n.finish(outcomeOf(n.memory)!),
  });
}

/** Draws one child by weight. Unlike `randomChoice`, it may draw one that fails at once. */
export function lotto(weights: readonly number[], children: readonly FileNode[]): FileNode {
  let total = 0;
  const bounds = children.map((_, index) => (total += weights[index] ?? 1));
  const drawChild = (n: Call<undefined>) => {
    const ticket = n.random() * total;
    return bounds.findIndex((bound) => ticket < bound);
  };
  return builtIn<Values>({
    kind: 'lotto',
    children,
    exclusive: true,
    start: (n) => n.run(drawChild(n)),
  });
}
