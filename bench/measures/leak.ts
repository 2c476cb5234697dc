import { setImmediate, setTimeout } from 'node:timers/promises';
import { loadAdapter, OURS } from '../harness/catalog.js';
import { Ledger } from '../harness/ledger.js';
import { liveBytes, playFrames } from '../harness/measure.js';
import type { Finding, Measure } from '../harness/workload.js';
import type { LeakAdapter } from '../scenarios/leak.js';

const GENERATION = 50;
/** Room for compiled code. Over a full run it is a small part of one byte an agent. */
const MAX_GROWTH = 1e6;

/** Live bytes, once the finalizers that a collection sets off have run. */
async function settledBytes(): Promise<number> {
  liveBytes();
  await setTimeout(10);
  return liveBytes();
}

async function churn(lives: number): Promise<Finding> {
  const [actual, expected] = [new Ledger(), new Ledger()];
  const generation = (loadAdapter(OURS, { scenario: 'leak' }) as LeakAdapter)(GENERATION, actual);
  // A world holds its boards by WeakRefs, and JavaScript lets go of those only between turns of the event loop.
  const play = () => {
    generation();
    return setImmediate();
  };
  const tenth = lives / GENERATION / 10;
  await playFrames(play, tenth);
  const early = await settledBytes();
  const ms = await playFrames(play, 9 * tenth);
  const late = await settledBytes();
  generation(); // a later use, so that the world cannot have been collected before it was weighed

  for (let life = 0; life < lives + GENERATION; life++) {
    for (const branch of [1, 0]) {
      expected.start(life % GENERATION, branch);
      expected.stop(life % GENERATION, branch);
    }
  }
  return {
    figures: {
      'MB after a tenth': early / 1e6,
      'MB at the end': late / 1e6,
      'µs a life': (ms * 1000) / (0.9 * lives),
    },
    disagreement:
      late - early > MAX_GROWTH
        ? `the heap grew by ${late - early} bytes`
        : actual.disagreementWith(expected),
  };
}

/** A server that runs for months must get back all that an agent took. */
export const measure: Measure = {
  summary: 'the heap, as agents with sensors, timers and shared boards come and go',
  trials(quick) {
    const lives = quick ? 50_000 : 10_000_000;
    return [{ engine: OURS, label: `${lives.toLocaleString('en')} lives`, run: () => churn(lives) }];
  },
};
