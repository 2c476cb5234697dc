import { defineNode } from '../../../index.js';
import type { Probe } from '../../../index.js';
import type { Values } from '../../../internal.js';
import { sift } from './sift.js';
import { forecast, keyGuard, nodesOf, readinessOf, SKIP_FLAG, SKIPPED, STATUSES, weigh } from './status.js';
import type { Call, Part, Setting, Status } from './status.js';

/** How many children have ended in each way. */
type Counts = Record<Status, number>;

/** A parallel's status, once the counts and its thresholds settle it. */
type Judge = (counts: Counts, thresholds: readonly number[]) => Status | undefined;

interface Memory extends Counts {
  /** The children that were skipped, and may yet run. */
  waiting: number[];
  /** The skipped ones that are still stopping. */
  ending: number[];
}

const waitingIn = (memory: Memory) => memory.waiting;

/** Runs its children side by side until `judge` has a status. A skipped child starts once its guards let it. */
export function tally(
  name: string | undefined,
  children: readonly Part[],
  thresholds: readonly Setting<number>[],
  judge: Judge,
): Part {
  const canSkip = children.some((child) => child.canSkip);
  const constants = thresholds.map((threshold) => threshold.constant);
  const fixed = constants.every((constant) => constant !== undefined) ? constants : undefined;
  /** The verdict on some counts, by the thresholds that the guards have given. An effect keeps the counts. */
  const foretell = (n: Probe, counts: Readonly<Counts>) => {
    if (fixed) return judge(counts, fixed);
    const answer = n.effect((outside) => {
      const limits = constants.map((constant, index) => constant ?? (outside.reading(index) as number));
      const verdict = judge(counts, limits);
      return verdict ? STATUSES.indexOf(verdict) : -1;
    });
    return STATUSES[answer];
  };
  const revisit = (n: Call<Memory>, mayRun: boolean) => {
    sift(n, waitingIn, (index) => {
      if (forecast(n, index) === SKIPPED) return true;
      if (mayRun) {
        n.effect(({ memory }) => void memory.skipped--);
        n.run(index);
      } else if (!n.isWaking) n.wake('frame');
      return !mayRun;
    });
  };
  const node = defineNode<Values, unknown, Memory>({
    kind: 'parallel',
    name,
    pure: true,
    children: nodesOf(children),
    guards: fixed ? [] : thresholds.map(keyGuard),
    kept: SKIP_FLAG,
    // A reload counts results again, and could not tell a skip from a success.
    order: canSkip ? undefined : 'together',
    memory: () => ({ success: 0, failure: 0, skipped: 0, waiting: [], ending: [] }),
    ready(n) {
      thresholds.forEach((threshold, index) => threshold.constant ?? n.test(index));
      const counts = { success: 0, failure: 0, skipped: 0 };
      for (let index = 0; index < children.length && !n.errored; index++) {
        const status = forecast(n, index);
        if (status === undefined) break;
        counts[status]++;
        const verdict = foretell(n, { ...counts });
        if (verdict) return readinessOf(verdict);
      }
      return true;
    },
    start: (n) => children.forEach((_, index) => n.run(index)),
    onOutcome: (n, index, result) =>
      weigh(n, children[index]!, result, (outside, status) => {
        const { memory } = outside;
        memory[status]++;
        if (status === SKIPPED) memory.ending.push(index);
        return judge(memory, fixed ?? thresholds.map((threshold) => threshold(outside.values)));
      }),
    ...(canSkip && {
      onChild(n, index) {
        n.effect(({ memory: { ending, waiting } }) => {
          if (ending.includes(index)) waiting.push(...ending.splice(ending.indexOf(index), 1));
        });
        revisit(n, false);
      },
      onChange: (n) => revisit(n, true),
      onWake: (n) => revisit(n, true),
    }),
  });
  return { node, canSkip };
}
