import type { Workload } from '../harness/workload.js';
import type { BroadcastAdapter } from '../scenarios/broadcast.js';

/** One write that concerns everybody. */
export const workload: Workload<BroadcastAdapter> = {
  summary: 'one shared key makes every agent switch branch each frame',
  scenario: 'broadcast',
  agents: 100_000,
  prepare: (agents) => (adapter, ledger) => {
    const sound = adapter(agents, ledger);
    return () => sound(++ledger.frame % 2 === 1);
  },
};
