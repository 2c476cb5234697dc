import { stepsWorkload } from '../scenarios/steps.js';

/** The cost of building and compiling a node at each step. */
export const workload = {
  ...stepsWorkload('steps-new', 'script, with each node built just before it is yielded'),
  baseline: 'sequence',
};
