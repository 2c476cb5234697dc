import { largeSpecies, type PlanAdapter } from '../scenarios/guard-plans.js';
import { guardVariant, LIKE_DENSE } from '../scenarios/guard.js';

/** Only the active path should cost anything. It is four choices deep, and more of the writes change it. */
export const workload = guardVariant(
  'guard-plans',
  { ...LIKE_DENSE, summary: 'dense, with a tree of 1,005 nodes in place of 10' },
  (adapter: PlanAdapter, setup) => adapter(setup, largeSpecies()),
);
