import { guardVariant, LIKE_DENSE, type GuardAdapter } from '../scenarios/guard.js';

/** The cost of suspending and resuming. */
export const workload = guardVariant(
  'guard-suspend',
  { ...LIKE_DENSE, summary: 'dense, with the patrol suspended and resumed' },
  (adapter: GuardAdapter, setup) => adapter(setup),
);
