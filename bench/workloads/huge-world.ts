import { guardWorkload } from '../scenarios/guard.js';

/** As many writes as `dense`, each to an agent that is not in the cache. XState's actors would take gigabytes. */
export const workload = guardWorkload({
  summary: 'sparse, with a million guards',
  agents: 1_000_000,
  share: 0.01,
  peers: ['blueshell'],
  baseline: 'dense',
});
