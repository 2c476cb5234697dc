// An agent changes between two errands. Each has slow work to get ready, work that goes on until it is cut
// short, and a slow stop, which must end before the other errand may get ready.
import { setImmediate } from 'node:timers/promises';
import type { Unsubscribable } from 'rxjs';
import type { Ledger } from '../harness/ledger.js';
import { FRAME, type Workload } from '../harness/workload.js';
import { FrameClock } from './timers.js';

/** How long it takes to get ready, and to stop. */
export const SLOW = 3 * FRAME;
/** An agent is told to change once in so many frames, by which time the last change is over. */
const PERIOD = 20;

/** What an engine is given. `Task` is a Promise or an Observable. */
export interface ErrandSetup<Task> {
  readonly agents: number;
  readonly ledger: Ledger;
  /** Work that ends after `SLOW` ms. */
  readonly slow: () => Task;
  /** Work that never ends. */
  readonly endless: () => Task;
  /** For engines that are faster when a task is followed by hand. A Promise gives nothing to cancel. */
  readonly follow: (task: Task, onEnd?: () => void) => Unsubscribable | void;
}

/** Starts all on errand 0. The ledger hears when the endless work starts, and when the stop does. */
export type ErrandAdapter<Task> = (setup: ErrandSetup<Task>) => {
  send(agent: number, errand: number): void;
  endFrame(): void;
};

/** A workload whose tasks come from `tasksOn`. */
export function errandWorkload<Task>(
  scenario: string,
  summary: string,
  tasksOn: (clock: FrameClock) => Pick<ErrandSetup<Task>, 'slow' | 'endless' | 'follow'>,
): Workload<ErrandAdapter<Task>> {
  return {
    summary,
    scenario,
    agents: 10_000,
    prepare: (agents) => (adapter, ledger) => {
      const clock = new FrameClock();
      const engine = adapter({ agents, ledger, ...tasksOn(clock) });
      return () => {
        // The changes begin as soon as the first errands are under way.
        const turn = ledger.frame++ - SLOW / FRAME;
        const errand = 1 - (Math.floor(turn / PERIOD) % 2);
        if (turn >= 0) for (let id = turn % PERIOD; id < agents; id += PERIOD) engine.send(id, errand);
        clock.advance();
        engine.endFrame();
        // Every reaction to a Promise belongs to this frame.
        return setImmediate();
      };
    },
  };
}
