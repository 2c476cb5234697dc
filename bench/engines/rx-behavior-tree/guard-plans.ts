import * as bt from 'rx-behavior-tree';
import type { Option, Plan, PlanAdapter } from '../../scenarios/guard-plans.js';
import type { Senses } from '../../scenarios/guard-script.js';
import { DEFAULTS, guardAction, spawnGuards, type GuardNode } from './guard.js';

type Choice = (options: readonly Option[], nodes: GuardNode[]) => GuardNode;

const byIfElse: Choice = ([{ holds }, ...options], [node, ...nodes]) =>
  holds ? bt.ifElse(holds, node, byIfElse(options, nodes)) : node;

/** Ways to write a choice. */
const CHOICES: readonly Choice[] = [
  (options, nodes) =>
    bt.selector(options.map(({ holds }, at) => (holds ? bt.when(holds, nodes[at]) : nodes[at]))),
  byIfElse,
  (options, nodes) =>
    bt.match<Senses, number>(
      (senses) => options.findIndex(({ holds }) => !holds || holds(senses)),
      Object.fromEntries(nodes.entries()),
    ),
];

/** What may stand around an action, and leaves the decisions as they are. */
const SURROUNDINGS: readonly ((action: GuardNode) => GuardNode)[] = [
  (action) => action,
  (action) => bt.sequence([bt.action(() => bt.SUCCESS), action]),
  (action) => bt.lifecycle({ run: action }),
  (action) => bt.parallel([action, bt.wait(Infinity)]),
  (action) => bt.forever(action),
  (action) => bt.timeout(1e9, action),
  (action) => bt.retry(action),
];

/** No two species have the same pair of choice and surroundings. The first is all `selector`, `when` and `action`. */
export const adapter: PlanAdapter = (setup, species) => {
  const trees = species.map(({ plan, spare }, kind) => {
    const build = (part: Plan): GuardNode =>
      typeof part === 'number'
        ? SURROUNDINGS[kind % SURROUNDINGS.length](guardAction(setup, part, {}))
        : CHOICES[kind % CHOICES.length](
            part,
            part.map((option) => build(option.plan)),
          );
    return bt.defineTree<Senses, number>({ ...spare, ...DEFAULTS }, build(plan), { name: `species${kind}` });
  });
  return spawnGuards(setup, trees);
};
