import { guardVariant, type GuardAdapter } from '../scenarios/guard.js';

/** The nearest to a real game. */
export const workload = guardVariant(
  'town',
  {
    summary: '150 nodes of many kinds, with waits and slow stops; a write to 5% each frame',
    agents: 10_000,
    share: 0.05,
  },
  (adapter: GuardAdapter, setup) => adapter(setup),
);
