import * as bt from 'rx-behavior-tree';
import { loadTree } from 'rx-behavior-tree/formats';
import type { FileAdapter } from '../../scenarios/guard-files.js';
import { chooseBranch } from '../../scenarios/guard-polling.js';
import type { Senses } from '../../scenarios/guard-script.js';
import { BRANCHES } from '../../scenarios/guard.js';
import { DEFAULTS, guardAction, spawnGuards, type GuardNode } from './guard.js';

/** The actions are those of the tree in code. MDSL has no expressions, so its conditions are supplied too. */
export const adapter: FileAdapter = (setup, text) => {
  const nodes: Record<string, GuardNode> = {};
  BRANCHES.forEach(({ name }, branch) => {
    nodes[name] = guardAction(setup, branch, { name });
    nodes[`${name}Chosen`] = bt.condition<Senses>((senses) => chooseBranch(senses) === branch);
  });
  const tree = loadTree<Senses, number>(text, { blackboard: DEFAULTS, nodes });
  return spawnGuards(setup, [tree as bt.Tree<Senses, number>]);
};
