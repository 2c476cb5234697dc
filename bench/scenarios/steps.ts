// Each agent takes a few steps in turn, for ever. In each it waits for its own period, and then acts.
import type { Workload } from '../harness/workload.js';
import { prepareTimers, type TimersAdapter } from './timers.js';

/** An agent ends a step by `ledger.start(agent, step)`. */
export const STEPS = 3;

/** The steps, written in the way that `scenario` names. */
export const stepsWorkload = (scenario: string, summary: string): Workload<TimersAdapter> => ({
  summary,
  scenario,
  agents: 10_000,
  solo: true,
  prepare: prepareTimers,
});
