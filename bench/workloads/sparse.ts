import { guardWorkload } from '../scenarios/guard.js';

/** A calm game: most agents hear nothing new in a frame. */
export const workload = guardWorkload({
  summary: 'a write to 1% of the guards each frame',
  agents: 10_000,
  share: 0.01,
});
