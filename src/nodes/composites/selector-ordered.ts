import { FAILURE, SUCCESS } from '../../api/events.js';
import type { BuiltInProbe, BuiltInScope } from '../../tree/spec.js';
import { inTurn } from './in-turn.js';
import { NONE } from './preempt.js';

/** The first branch from `from` and before `to` that is ready. */
export function nextReady(n: BuiltInProbe, from: number, to: number): number {
  for (let index = from; index < to; index++) if (n.ready(index)) return index;
  return NONE;
}

/** The calls of a selector that tries each branch once, in order, and skips those that are not ready. */
export function orderedSelector(count: number): ReturnType<typeof inTurn> {
  const runFrom = (n: BuiltInScope<unknown>, from: number) => {
    const next = nextReady(n, from, count);
    if (next === NONE) n.finish(FAILURE);
    else n.run(next);
  };
  return {
    ...inTurn(count, FAILURE, { runFrom }),
    start: (n) => runFrom(n, 0),
    onCutShort: (n, index, result) =>
      result === SUCCESS || nextReady(n, index + 1, count) === NONE ? result : undefined,
  };
}
