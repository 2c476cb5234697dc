import { guardWorkload } from '../scenarios/guard.js';

/** Agents that wait should cost nothing. */
export const workload = {
  ...guardWorkload({ summary: 'guards that all wait', agents: 100_000, share: 0 }),
  solo: true,
  baseline: 'empty',
};
