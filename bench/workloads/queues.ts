import type { Workload } from '../harness/workload.js';
import type { QueuesAdapter } from '../scenarios/queues.js';

const PERIOD = 50;
const BURST = 3;

/** Events that must not overwrite each other. */
export const workload: Workload<QueuesAdapter> = {
  summary: '2% get three jobs each frame, and serve them in turn for two frames each',
  scenario: 'queues',
  agents: 10_000,
  prepare: (agents) => (adapter, ledger) => {
    const engine = adapter(agents, ledger);
    return () => {
      for (let id = ++ledger.frame % PERIOD; id < agents; id += PERIOD)
        for (let job = 0; job < BURST; job++) engine.push(id, job);
      engine.endFrame();
    };
  },
};
