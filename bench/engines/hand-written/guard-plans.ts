import { chooseAction, type PlanAdapter } from '../../scenarios/guard-plans.js';
import { perform, poll } from '../../scenarios/guard-polling.js';

/** No engine: a loop that walks down the plan. */
export const adapter: PlanAdapter = (setup, species) =>
  poll(
    setup,
    (guard) => guard,
    (guard) =>
      perform(guard, chooseAction(species[guard.id % species.length].plan, guard), setup.busy, setup.ledger),
  );
