import * as bt from 'rx-behavior-tree';
import type { Option } from '../../scenarios/guard-plans.js';
import type { Senses } from '../../scenarios/guard-script.js';
import type { GuardNode } from './guard.js';

/** Makes a node that runs the first of some nodes whose option holds. */
export type Choice = (options: readonly Option[], nodes: GuardNode[]) => GuardNode;

export const bySelector: Choice = (options, nodes) =>
  bt.selector(options.map(({ holds }, at) => (holds ? bt.when(holds, nodes[at]) : nodes[at])));

export const byIfElse: Choice = ([{ holds }, ...options], [node, ...nodes]) =>
  holds ? bt.ifElse(holds, node, byIfElse(options, nodes)) : node;

export const byMatch: Choice = (options, nodes) =>
  bt.match<Senses, number>(
    (senses) => options.findIndex(({ holds }) => !holds || holds(senses)),
    Object.fromEntries(nodes.entries()),
  );

export const byUtility: Choice = (options, nodes) =>
  bt.utility(
    options.map(({ holds }, at) => ({
      score: holds ? (senses: Readonly<Senses>) => (holds(senses) ? options.length - at : 0) : 1,
      node: nodes[at],
    })),
  );
