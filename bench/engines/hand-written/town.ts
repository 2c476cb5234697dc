import { chooseAction } from '../../scenarios/guard-plans.js';
import type { GuardAdapter } from '../../scenarios/guard.js';
import { TOWN_PLAN, townByHand } from '../../scenarios/town.js';

/** No engine: a loop that walks down the plan, and callbacks. */
export const adapter: GuardAdapter = (setup) =>
  townByHand(setup, (senses) => {
    const guard = { senses };
    return () => chooseAction(TOWN_PLAN, guard);
  });
