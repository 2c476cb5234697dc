import { guardWorkload } from '../scenarios/guard.js';

/** The cost of a frame itself. */
export const workload = {
  ...guardWorkload({ summary: 'a world with nobody in it', agents: 0, share: 0 }),
  solo: true,
};
