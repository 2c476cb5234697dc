import type { PlanAdapter } from '../../scenarios/guard-plans.js';
import { switchingGuards } from './guard.js';

/** A shared tree of nested `Switch` nodes for each species. */
export const adapter: PlanAdapter = (setup, species) =>
  switchingGuards(
    setup,
    species.map(({ plan }) => plan),
  );
