import type { BlueshellState } from 'blueshell';
import { poll, type Guard } from '../../scenarios/guard-polling.js';
import { BRANCHES, type GuardAdapter } from '../../scenarios/guard.js';
import { bestBranch } from '../../scenarios/utility.js';
import { switchOver } from './switch.js';

type State = BlueshellState & { readonly guard: Guard };

/** It has no utility node: the scoring is by hand, and the winner is the event. */
export const adapter: GuardAdapter = (setup) => {
  const tree = switchOver<State, number>(
    BRANCHES.map((_, branch) => (_, best) => best === branch),
    setup.ledger,
  );
  return poll(
    setup,
    (guard): State => ({ guard, __blueshell: {} }),
    (state) => tree.handleEvent(state, bestBranch(state.guard.senses)),
  );
};
