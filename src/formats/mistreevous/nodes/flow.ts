import { action, defineNode, FAILURE, SUCCESS } from '../../../index.js';
import type { Result, Scope } from '../../../index.js';
import type { Values } from '../../../internal.js';
import type { FileNode } from '../../loading/build.js';
import { recheck } from './recheck.js';

/** No number (for ever), one, or a minimum and a maximum. */
type Bounds = readonly number[];

function draw([min = Infinity, max = min]: Bounds, n: { random(): number }): number {
  return min === max ? min : min + Math.floor(n.random() * (max - min + 1));
}

/** Unlike the engine's own, these have the guards above read before each child, and look at no child ahead. */
export function inTurn(kind: 'sequence' | 'selector', children: readonly FileNode[]): FileNode {
  const decisive: Result = kind === 'sequence' ? FAILURE : SUCCESS;
  return defineNode<Values>({
    kind,
    children,
    order: 'inTurn',
    chooses: kind === 'selector',
    finite: true,
    onOutcome: (_, index, result) =>
      result === decisive || index === children.length - 1 ? result : undefined,
    onChild(n, index) {
      recheck(n);
      n.run(index + 1);
    },
  });
}

/** `repeat` or `retry`. Unlike the engine's own, it waits for a frame after every round, the last too. */
export function loop(kind: 'repeat' | 'retry', rounds: Bounds, child: FileNode): FileNode {
  const usual: Result = kind === 'repeat' ? SUCCESS : FAILURE;
  // The memory counts the rounds so far, and holds the limit only if it was drawn: a reload may change a fixed one.
  const round = (n: Scope<Values, unknown, { done: number; drawn?: number }>) => {
    const limit = rounds.length === 2 ? (n.memory.drawn ??= draw(rounds, n)) : draw(rounds, n);
    if (n.memory.done < limit) n.run(0);
    else n.finish(usual);
  };
  return defineNode({
    // A snapshot goes by kind, and this memory is not that of the engine's loops.
    kind: `${kind}PerFrame`,
    children: [child],
    finite: rounds.length > 0,
    memory: () => ({ done: 0 }),
    start: round,
    onOutcome: (_n, _index, result) => (result === usual ? undefined : result),
    onChild(n) {
      n.memory.done++;
      n.wake('frame');
    },
    onWake: round,
  });
}

/** Succeeds after a time, unless a guard above it has turned meanwhile. With no time, it holds until stopped. */
export function wait(duration: Bounds): FileNode {
  if (duration.length === 0) return action({ name: 'wait' });
  return defineNode<Values, unknown, boolean>({
    kind: 'wait',
    // Whether the time is up. Timers fire before guards are polled, so it then lets the guards go first.
    memory: () => false,
    start(n) {
      const time = draw(duration, n);
      if (time === 0) n.finish(SUCCESS);
      else n.wake(time);
    },
    onWake(n) {
      if (n.memory) return n.finish(SUCCESS);
      n.memory = true;
      recheck(n);
      n.wake(0);
    },
  });
}

/** Runs every child to its end, side by side. Succeeds if any did. */
export function all(children: readonly FileNode[]): FileNode {
  return defineNode({
    kind: 'all',
    children,
    order: 'together',
    memory: () => ({ success: 0, failure: 0 }),
    start: (n) => children.forEach((_, index) => n.run(index)),
    onOutcome({ memory: counts }, _, result) {
      counts[result]++;
      if (counts.success + counts.failure < children.length) return undefined;
      return counts.success > 0 ? SUCCESS : FAILURE;
    },
  });
}

/** Draws one child by weight. Unlike `randomChoice`, it may draw one that fails at once. */
export function lotto(weights: readonly number[], children: readonly FileNode[]): FileNode {
  let total = 0;
  const bounds = children.map((_, index) => (total += weights[index] ?? 1));
  return defineNode<Values>({
    kind: 'lotto',
    children,
    start(n) {
      const ticket = n.random() * total;
      n.run(bounds.findIndex((bound) => ticket < bound));
    },
  });
}
