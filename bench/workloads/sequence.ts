import { stepsWorkload } from '../scenarios/steps.js';

/** What `script` is compared with. */
export const workload = stepsWorkload(
  'steps',
  'three steps that each wait 0.2 to 2 s and then act, and repeat',
);
