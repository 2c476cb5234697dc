import { guardWorkload } from '../scenarios/guard.js';

/** The cost of per-frame work, such as steering. */
export const workload = guardWorkload({
  summary: 'sparse, with every action running each frame',
  agents: 10_000,
  share: 0.01,
  busy: true,
});
