import { guardWorkload } from '../scenarios/guard.js';

/** The worst case for an event-driven engine: no agent can be skipped. */
export const workload = guardWorkload({
  summary: 'a write to every guard each frame',
  agents: 10_000,
  share: 1,
});
