import type { BlueshellState } from 'blueshell';
import type { ChurnAdapter } from '../../scenarios/churn.js';
import type { Guard } from '../../scenarios/guard-polling.js';
import { BRANCHES } from '../../scenarios/guard.js';
import { switchOver } from './switch.js';

type State = BlueshellState & { readonly guard: Guard };

/** An agent is only a state object, which the engine never holds on to. The last stop is called by hand. */
export const adapter: ChurnAdapter<State> = ({ ledger, sensesOf }) => {
  const tree = switchOver<State, undefined>(
    BRANCHES.map(({ holds }) => holds && (({ guard }) => holds(guard.senses))),
    ledger,
  );
  return {
    spawn(id) {
      const state = { guard: { id, senses: sensesOf(id), branch: -1 }, __blueshell: {} };
      tree.handleEvent(state, undefined);
      return state;
    },
    destroy: ({ guard }) => ledger.stop(guard.id, guard.branch),
    endFrame() {},
  };
};
