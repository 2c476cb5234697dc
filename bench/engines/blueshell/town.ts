import { Action, rc, Switch, type BlueshellState } from 'blueshell';
import type { Plan } from '../../scenarios/guard-plans.js';
import type { Senses } from '../../scenarios/guard-script.js';
import type { GuardAdapter } from '../../scenarios/guard.js';
import { TOWN_PLAN, townByHand } from '../../scenarios/town.js';

type State = BlueshellState & { readonly senses: Senses; chosen: number };

class Activity extends Action<State, undefined> {
  constructor(private readonly activity: number) {
    super(`activity${activity}`);
  }

  protected override onEvent(state: State) {
    state.chosen = this.activity;
    return rc.RUNNING;
  }
}

const build = (plan: Plan, place: number): Action<State, undefined> =>
  typeof plan === 'number'
    ? new Activity(plan)
    : new Switch<State, undefined>(
        `choice${place}`,
        plan.map(({ holds, plan }, index) => ({
          conditional: holds && (({ senses }) => holds(senses)),
          child: build(plan, index),
        })),
      );

/** It only chooses. It has no wait node, so all the rest is the hand-written code. */
export const adapter: GuardAdapter = (setup) => {
  const tree = build(TOWN_PLAN, 0);
  return townByHand(setup, (senses) => {
    const state: State = { senses, chosen: -1, __blueshell: {} };
    return () => (tree.handleEvent(state, undefined), state.chosen);
  });
};
