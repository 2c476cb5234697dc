import { OURS } from '../harness/catalog.js';
import { overhead } from '../harness/overhead.js';
import type { Measure } from '../harness/workload.js';

const WORKLOADS = ['sparse', 'busy', 'dense', 'town'];

/** The same world, before and after `record`. */
export const measure: Measure = {
  summary: 'what recording adds to a frame',
  trials: (quick) =>
    WORKLOADS.map((name) => ({
      engine: OURS,
      label: name,
      run: () => overhead(name, 'recording', 'a recorded', quick),
    })),
};
