import { stepsWorkload } from '../scenarios/steps.js';

/** The share of a script's cost that any generator has. */
export const workload = {
  ...stepsWorkload('steps-generator', 'sequence, with a generator that names the next child'),
  baseline: 'sequence',
};
