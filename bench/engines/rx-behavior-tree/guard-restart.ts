import * as bt from 'rx-behavior-tree';
import { chooseBranch } from '../../scenarios/guard-polling.js';
import type { Senses } from '../../scenarios/guard-script.js';
import { BRANCHES, type GuardAdapter } from '../../scenarios/guard.js';
import { DEFAULTS, guardAction, spawnGuards } from './guard.js';

/** A branch fails as soon as another should run. */
export const adapter: GuardAdapter = (setup) => {
  const branches = BRANCHES.map(({ name }, branch) =>
    bt.when((senses: Senses) => chooseBranch(senses) === branch, guardAction(setup, branch, { name })),
  );
  const root = bt.retry(bt.selector(branches, { reactive: false }));
  return spawnGuards(setup, [bt.defineTree<Senses, number>(DEFAULTS, root)]);
};
