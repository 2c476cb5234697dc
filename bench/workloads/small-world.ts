import { BEST_PEERS, guardWorkload } from '../scenarios/guard.js';

/** Few enough to stay in the processor's cache. */
export const workload = guardWorkload({
  summary: 'dense, with 100 guards',
  agents: 100,
  share: 1,
  peers: BEST_PEERS,
});
