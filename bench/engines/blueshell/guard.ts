import { Action, rc, Switch, type BlueshellState } from 'blueshell';
import { perform, poll, type Guard } from '../../scenarios/guard-polling.js';
import { BRANCHES, type GuardAdapter } from '../../scenarios/guard.js';

type State = BlueshellState & { readonly guard: Guard };

/**
 * One shared `Switch`, which visits only the chosen child and so beats a selector.
 * A displaced action is not told, so the lifecycle is kept by hand.
 */
export const adapter: GuardAdapter = (setup) => {
  class Branch extends Action<State, undefined> {
    constructor(private readonly branch: number) {
      super(BRANCHES[branch].name);
    }

    protected override onEvent({ guard }: State) {
      perform(guard, this.branch, setup.busy, setup.ledger);
      return rc.RUNNING;
    }
  }
  const tree = new Switch<State, undefined>(
    'guard',
    BRANCHES.map(({ holds }, branch) => ({
      conditional: holds && (({ guard }) => holds(guard.senses)),
      child: new Branch(branch),
    })),
  );
  return poll(
    setup,
    (guard): State => ({ guard, __blueshell: {} }),
    (state) => tree.handleEvent(state, undefined),
  );
};
