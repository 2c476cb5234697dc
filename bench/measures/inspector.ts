import { OURS } from '../harness/catalog.js';
import { overhead } from '../harness/overhead.js';
import type { Measure } from '../harness/workload.js';

const WORKLOADS = ['sparse', 'busy', 'dense', 'town'];

/** The same world, before and after `serveInspector`, with no view open. */
export const measure: Measure = {
  summary: 'what an attached inspector adds to a frame',
  trials: (quick) =>
    WORKLOADS.map((name) => ({
      engine: OURS,
      label: name,
      run: () => overhead(name, 'inspector', 'an inspected', quick),
    })),
};
