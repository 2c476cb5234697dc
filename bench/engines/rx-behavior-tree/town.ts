import * as bt from 'rx-behavior-tree';
import type { Option } from '../../scenarios/guard-plans.js';
import type { Senses } from '../../scenarios/guard-script.js';
import type { GuardAdapter } from '../../scenarios/guard.js';
import { ACTIVITIES, CHORE, LOOK, LOOK_PERIOD, TOWN_PLAN } from '../../scenarios/town.js';
import { byIfElse, byMatch, bySelector, byUtility } from './choices.js';
import { DEFAULTS, spawnGuards, type GuardNode } from './guard.js';

const CHOICES = [byIfElse, byUtility, byMatch, bySelector];

/** What may stand around a chore, and leaves the decisions as they are. */
const WRAPPERS: readonly ((chore: GuardNode) => GuardNode)[] = [
  (chore) => bt.retry(chore),
  (chore) => bt.timeout(5000, chore),
  (chore) => bt.cooldown(100, chore),
  (chore) => bt.forceSuccess(bt.sequence([bt.condition((senses: Senses) => senses.health >= 0), chore])),
];

/** A parallel of the day's choices and a look around. Each activity is a `lifecycle` with a `stop` subtree. */
export const adapter: GuardAdapter = (setup) => {
  const { ledger } = setup;
  const note = (what: number): GuardNode => bt.action((ctx) => ledger.start(ctx.self, what));
  const every = (period: number, node: GuardNode): GuardNode =>
    bt.forever(bt.sequence([bt.wait(period), node]));
  const activityOf = (activity: number): GuardNode => {
    const { period, leaving } = ACTIVITIES[activity];
    const left: GuardNode = bt.action((ctx) => ledger.stop(ctx.self, activity));
    return bt.lifecycle({
      init: note(activity),
      run: every(period, WRAPPERS[activity % WRAPPERS.length](note(CHORE))),
      stop: leaving > 0 ? bt.sequence([bt.wait(leaving), left]) : left,
    });
  };
  const groups = TOWN_PLAN as Option[];
  const nodes = groups.map(({ plan }, at) => {
    const options = plan as Option[];
    return CHOICES[at](
      options,
      options.map((option) => activityOf(option.plan as number)),
    );
  });
  const look = bt.race([
    bt.sequence([bt.waitUntil((senses: Senses) => senses.health < 0), bt.wait(Infinity)]),
    bt.scope({}, every(LOOK_PERIOD, note(LOOK))),
  ]);
  const root = bt.parallel([bySelector(groups, nodes), look]);
  return spawnGuards(setup, [bt.defineTree<Senses, number>(DEFAULTS, root)]);
};
