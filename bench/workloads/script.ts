import { stepsWorkload } from '../scenarios/steps.js';

/** The cost of a script. */
export const workload = {
  ...stepsWorkload('steps-script', 'sequence, written as a generator that yields the same nodes'),
  baseline: 'sequence',
};
