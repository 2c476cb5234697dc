import { guardVariant, LIKE_DENSE, type GuardAdapter } from '../scenarios/guard.js';

/** The tree of `from-mdsl`, in code. MDSL has no selector that pre-empts. */
export const workload = guardVariant(
  'guard-restart',
  { ...LIKE_DENSE, solo: true, summary: 'dense, with a selector that fails and starts over at each switch' },
  (adapter: GuardAdapter, setup) => adapter(setup),
);
