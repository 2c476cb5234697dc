// Each agent serves the jobs in its own queue, oldest first and one at a time.
import type { Ledger } from '../harness/ledger.js';
import { FRAME } from '../harness/workload.js';

/** How long a job takes. */
export const JOB_TIME = 2 * FRAME;

/** Spawns idle agents, which call `ledger.start(agent, job)` as they begin each job. */
export type QueuesAdapter = (
  agents: number,
  ledger: Ledger,
) => { push(agent: number, job: number): void; endFrame(): void };
