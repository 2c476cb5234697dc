import { Action, rc, Switch, type BlueshellState } from 'blueshell';
import type { Plan } from '../../scenarios/guard-plans.js';
import { perform, poll, type Guard } from '../../scenarios/guard-polling.js';
import { BRANCHES, type GuardAdapter, type GuardSetup } from '../../scenarios/guard.js';

type State = BlueshellState & { readonly guard: Guard };

/**
 * Each choice is a shared `Switch`, which visits only the chosen child and so beats a selector.
 * A displaced action is not told, so the lifecycle is kept by hand. The agents take the plans in turn.
 */
export function switchingGuards(setup: GuardSetup, plans: readonly Plan[]): ReturnType<GuardAdapter> {
  class Branch extends Action<State, undefined> {
    constructor(private readonly branch: number) {
      super(`action${branch}`);
    }

    protected override onEvent({ guard }: State) {
      perform(guard, this.branch, setup.busy, setup.ledger);
      return rc.RUNNING;
    }
  }
  const build = (plan: Plan, place: number): Action<State, undefined> =>
    typeof plan === 'number'
      ? new Branch(plan)
      : new Switch<State, undefined>(
          `choice${place}`,
          plan.map(({ holds, plan }, index) => ({
            conditional: holds && (({ guard }) => holds(guard.senses)),
            child: build(plan, index),
          })),
        );
  const trees = plans.map(build);
  return poll(
    setup,
    (guard): State => ({ guard, __blueshell: {} }),
    (state) => trees[state.guard.id % trees.length].handleEvent(state, undefined),
  );
}

/** One `Switch` over the five branches. */
export const adapter: GuardAdapter = (setup) =>
  switchingGuards(setup, [BRANCHES.map(({ holds }, plan) => ({ holds, plan }))]);
