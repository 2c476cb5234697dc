import { mixedSpecies, withSpareKeys, type PlanAdapter } from '../scenarios/guard-plans.js';
import { guardVariant, LIKE_DENSE } from '../scenarios/guard.js';

/** A single tree flatters the JIT. */
export const workload = guardVariant(
  'guard-plans',
  { ...LIKE_DENSE, summary: 'dense, with twenty different trees' },
  (adapter: PlanAdapter, setup) => {
    const species = mixedSpecies();
    return adapter(withSpareKeys(setup, species), species);
  },
);
