import type { Workload } from '../harness/workload.js';
import { prepareTimers, type TimersAdapter } from '../scenarios/timers.js';

/** The cost of sleeping and waking. */
export const workload: Workload<TimersAdapter> = {
  summary: 'wait 0.2 to 2 s, act, and repeat',
  scenario: 'timers',
  agents: 10_000,
  prepare: prepareTimers,
};
