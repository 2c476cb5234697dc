import { chooseBranch, perform, poll } from '../../scenarios/guard-polling.js';
import type { GuardAdapter } from '../../scenarios/guard.js';

/** No engine: an `if` chain over plain objects. */
export const adapter: GuardAdapter = (setup) =>
  poll(
    setup,
    (guard) => guard,
    (guard) => perform(guard, chooseBranch(guard.senses), setup.busy, setup.ledger),
  );
