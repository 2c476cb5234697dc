import { loadAdapter, OURS } from '../harness/catalog.js';
import { Ledger } from '../harness/ledger.js';
import { playFrames, time, warmUp } from '../harness/measure.js';
import type { Finding, Measure } from '../harness/workload.js';
import type { ClaimsAdapter } from '../scenarios/claims.js';

const SECONDS = 1;

async function timeHandOvers(waiters: number, quick: boolean): Promise<Finding> {
  const agents = waiters + 1;
  const [actual, expected] = [new Ledger(), new Ledger()];
  const advance = (loadAdapter(OURS, { scenario: 'claims' }) as ClaimsAdapter)(agents, actual);
  const play = () => {
    actual.frame++;
    advance();
  };
  const figures: Record<string, number> = {};
  actual.ticks = 0;
  if (quick) await playFrames(play, 3 * agents);
  else figures['µs a hand-over'] = (await time(play, await warmUp(play), SECONDS)).median * 1000;
  figures['Branches started'] = actual.ticks / actual.frame;
  for (; expected.frame <= actual.frame; expected.frame++) expected.start(expected.frame % agents, 0);
  return { figures, disagreement: actual.disagreementWith(expected) };
}

/** A hand-over should cost the same however long the line is. */
export const measure: Measure = {
  summary: 'handing a claimed unit on, as the line of waiters grows 100-fold',
  trials: (quick) =>
    (quick ? [100] : [100, 1000, 10_000]).map((waiters) => ({
      engine: OURS,
      label: `${waiters.toLocaleString('en')} waiters`,
      run: () => timeHandOvers(waiters, quick),
    })),
};
