import * as bt from 'rx-behavior-tree';
import type { Plan, PlanAdapter } from '../../scenarios/guard-plans.js';
import type { Senses } from '../../scenarios/guard-script.js';
import { byIfElse, byMatch, bySelector } from './choices.js';
import { DEFAULTS, guardAction, spawnGuards, type GuardNode } from './guard.js';

const CHOICES = [bySelector, byIfElse, byMatch];

/** What may stand around an action, and leaves the decisions as they are. */
const WRAPPERS: readonly ((action: GuardNode) => GuardNode)[] = [
  (action) => action,
  (action) => bt.sequence([bt.action(() => bt.SUCCESS), action]),
  (action) => bt.lifecycle({ run: action }),
  (action) => bt.parallel([action, bt.wait(Infinity)]),
  (action) => bt.forever(action),
  (action) => bt.timeout(1e9, action),
  (action) => bt.retry(action),
];

/** No two species have the same pair of choice and wrapper. The first is all `selector`, `when` and `action`. */
export const adapter: PlanAdapter = (setup, species) => {
  const trees = species.map(({ plan, spare }, kind) => {
    const build = (part: Plan): GuardNode =>
      typeof part === 'number'
        ? WRAPPERS[kind % WRAPPERS.length](guardAction(setup, part, {}))
        : CHOICES[kind % CHOICES.length](
            part,
            part.map((option) => build(option.plan)),
          );
    return bt.defineTree<Senses, number>({ ...spare, ...DEFAULTS }, build(plan), { name: `species${kind}` });
  });
  return spawnGuards(setup, trees);
};
