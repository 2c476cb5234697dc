import { action, defineNode, FAILURE, SUCCESS } from '../../../index.js';
import type { Result, Scope, Surroundings } from '../../../index.js';
import type { Values } from '../../../internal.js';
import type { FileNode } from '../../loading/build.js';
import { recheck } from './recheck.js';

/** No number (for ever), one, or a minimum and a maximum. */
type Bounds = readonly number[];

type Outside<M> = Surroundings<Values, unknown, M>;

function draw([min = Infinity, max = min]: Bounds, outside: Outside<unknown>): number {
  return min === max ? min : min + Math.floor(outside.random() * (max - min + 1));
}

/** Unlike the engine's own, these have the guards above read before each child, and look at no child ahead. */
export function inTurn(kind: 'sequence' | 'selector', children: readonly FileNode[]): FileNode {
  const decisive: Result = kind === 'sequence' ? FAILURE : SUCCESS;
  return defineNode<Values>({
    kind,
    pure: true,
    children,
    order: 'inTurn',
    chooses: kind === 'selector',
    finite: true,
    onOutcome: (_, index, result) =>
      result === decisive || index === children.length - 1 ? result : undefined,
    onChild(n, index) {
      n.effect(recheck);
      n.run(index + 1);
    },
  });
}

/** The limit is here only if it was drawn: a reload may change a fixed one. */
interface Rounds {
  done: number;
  drawn?: number;
}

function endRound(outside: Outside<Rounds>): void {
  outside.memory.done++;
  outside.wake('frame');
}

/** `repeat` or `retry`. Unlike the engine's own, it waits for a frame after every round, the last too. */
export function loop(kind: 'repeat' | 'retry', rounds: Bounds, child: FileNode): FileNode {
  const usual: Result = kind === 'repeat' ? SUCCESS : FAILURE;
  const hasRoundsLeft = (outside: Outside<Rounds>) => {
    const { memory } = outside;
    return memory.done < (rounds.length === 2 ? (memory.drawn ??= draw(rounds, outside)) : rounds[0]!);
  };
  const round = (n: Scope<Values, unknown, Rounds>) =>
    rounds.length === 0 || n.effect(hasRoundsLeft) ? n.run(0) : n.finish(usual);
  return defineNode<Values, unknown, Rounds>({
    // A snapshot goes by kind, and this memory is not that of the engine's loops.
    kind: `${kind}PerFrame`,
    pure: true,
    children: [child],
    finite: rounds.length > 0,
    memory: () => ({ done: 0 }),
    start: round,
    onOutcome: (_n, _index, result) => (result === usual ? undefined : result),
    onChild: (n) => n.effect(endRound),
    onWake: round,
  });
}

/** Timers fire before guards are polled, so a wait whose time is up lets the guards go first, once. */
function yieldToGuards(outside: Outside<boolean>): boolean {
  if (outside.memory) return false;
  outside.memory = true;
  recheck(outside);
  outside.wake(0);
  return true;
}

/** Succeeds after a time, unless a guard above it has turned meanwhile. With no time, it holds until stopped. */
export function wait(duration: Bounds): FileNode {
  if (duration.length === 0) return action({ name: 'wait' });
  const beginWaiting = (outside: Outside<boolean>) => {
    const time = draw(duration, outside);
    if (time !== 0) outside.wake(time);
    return time !== 0;
  };
  return defineNode<Values, unknown, boolean>({
    kind: 'wait',
    pure: true,
    // Whether the time is up.
    memory: () => false,
    start(n) {
      if (!n.effect(beginWaiting)) n.finish(SUCCESS);
    },
    onWake(n) {
      if (!n.effect(yieldToGuards)) n.finish(SUCCESS);
    },
  });
}

/** Runs every child to its end, side by side. Succeeds if any did. */
export function all(children: readonly FileNode[]): FileNode {
  return defineNode({
    kind: 'all',
    pure: true,
    children,
    order: 'together',
    memory: () => ({ success: 0, failure: 0 }),
    start: (n) => children.forEach((_, index) => n.run(index)),
    onOutcome: (n, _, result) =>
      n.effect(({ memory: counts }) => {
        counts[result]++;
        if (counts.success + counts.failure < children.length) return undefined;
        return counts.success > 0 ? SUCCESS : FAILURE;
      }),
  });
}

/** Draws one child by weight. Unlike `randomChoice`, it may draw one that fails at once. */
export function lotto(weights: readonly number[], children: readonly FileNode[]): FileNode {
  let total = 0;
  const bounds = children.map((_, index) => (total += weights[index] ?? 1));
  const drawChild = (outside: Outside<undefined>) => {
    const ticket = outside.random() * total;
    return bounds.findIndex((bound) => ticket < bound);
  };
  return defineNode<Values>({
    kind: 'lotto',
    pure: true,
    children,
    start: (n) => n.run(n.effect(drawChild)),
  });
}
