import { guardWorkload } from '../scenarios/guard.js';

/** Choice by score in place of priority. */
export const workload = {
  ...guardWorkload({
    summary: 'the best of five scores wins; a write to 10% of the guards each frame',
    agents: 10_000,
    share: 0.1,
  }),
  scenario: 'utility',
};
