import { Action, rc, Switch, type BlueshellState } from 'blueshell';
import type { Log } from '../../scenarios/guard.js';
import { perform, type Guard } from '../../scenarios/guard-polling.js';

type State = BlueshellState & { readonly guard: Pick<Guard, 'id' | 'branch'> };

/** A `Switch` with a branch for each condition, whose lifecycle is kept by hand. */
export function switchOver<S extends State, E>(
  conditions: readonly (((state: S, event: E) => boolean) | undefined)[],
  ledger: Log,
) {
  class Branch extends Action<S, E> {
    constructor(private readonly branch: number) {
      super(`branch${branch}`);
    }

    protected override onEvent({ guard }: S) {
      perform(guard, this.branch, false, ledger);
      return rc.RUNNING;
    }
  }
  return new Switch<S, E>(
    'root',
    conditions.map((conditional, branch) => ({ conditional, child: new Branch(branch) })),
  );
}
