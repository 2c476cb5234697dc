// Each agent waits for its own period and then acts, for ever.
import type { Ledger } from '../harness/ledger.js';
import { FRAME, type Workload } from '../harness/workload.js';
import { seededRandom } from './random.js';

// Periods are whole frames, so that engines that count frames and engines that keep exact time agree.
const FEWEST_FRAMES = Math.ceil(200 / FRAME);
const MOST_FRAMES = Math.floor(2000 / FRAME);

/** Spawns an agent for each period (in ms), which acts by `ledger.start(agent, 0)`. Returns what plays one frame. */
export type TimersAdapter = (periods: readonly number[], ledger: Ledger) => () => void;

/** Draws the periods. */
export const prepareTimers: Workload<TimersAdapter>['prepare'] = (agents) => {
  const random = seededRandom();
  const periods = Array.from(
    { length: agents },
    () => FRAME * (FEWEST_FRAMES + random(MOST_FRAMES - FEWEST_FRAMES + 1)),
  );
  return (adapter, ledger) => {
    const advance = adapter(periods, ledger);
    return () => {
      ledger.frame++;
      advance();
    };
  };
};

interface Timer {
  callback?: () => void;
}

/** The cheapest clock for this scenario, lent to those with no fast one of their own: a ring with a list for each frame. */
export class FrameClock {
  private frame = 0;
  private readonly ring = Array.from({ length: MOST_FRAMES + 1 }, (): Timer[] => []);

  setTimeout(callback: () => void, delay: number): Timer {
    const timer = { callback };
    this.ring[(this.frame + delay / FRAME) % this.ring.length].push(timer);
    return timer;
  }

  clearTimeout(timer: Timer): void {
    timer.callback = undefined;
  }

  advance(): void {
    const due = this.ring[++this.frame % this.ring.length];
    for (const timer of due) timer.callback?.();
    due.length = 0;
  }
}
