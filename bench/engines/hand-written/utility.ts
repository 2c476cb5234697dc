import { perform, poll } from '../../scenarios/guard-polling.js';
import type { GuardAdapter } from '../../scenarios/guard.js';
import { bestBranch } from '../../scenarios/utility.js';

/** No engine: a loop over the scores. */
export const adapter: GuardAdapter = (setup) =>
  poll(
    setup,
    (guard) => guard,
    (guard) => perform(guard, bestBranch(guard.senses), false, setup.ledger),
  );
