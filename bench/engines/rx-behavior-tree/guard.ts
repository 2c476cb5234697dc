import * as bt from 'rx-behavior-tree';
import { FRAME } from '../../harness/workload.js';
import type { Senses } from '../../scenarios/guard-script.js';
import { BRANCHES, type GuardAdapter, type GuardSetup } from '../../scenarios/guard.js';

/** A node of a guard, whose `self` is its number. */
export type GuardNode = bt.Node<Senses, number>;

/** The four keys. */
export const DEFAULTS: Senses = { health: 100, enemy: 0, distance: 0, noise: 0 };

/** An action that holds until it is displaced. */
export function guardAction(
  { busy, ledger }: GuardSetup,
  branch: number,
  more: bt.ActionHooks<Senses, number, undefined>,
): GuardNode {
  const keepRunning = (): typeof bt.RUNNING => {
    ledger.tick();
    return bt.RUNNING;
  };
  return bt.action<Senses, number>({
    init: (ctx) => ledger.start(ctx.self, branch),
    stop: (ctx) => ledger.stop(ctx.self, branch),
    ...(busy && { run: keepRunning }),
    ...more,
  });
}

/** The five actions, each under its condition. */
export const guardBranches = (setup: GuardSetup): GuardNode[] =>
  BRANCHES.map(({ name, holds }, branch) => {
    const action = guardAction(setup, branch, { name });
    return holds ? bt.when(holds, action) : action;
  });

/** A selector of guarded actions. */
export const guardTree = (setup: GuardSetup): bt.Tree<Senses, number> =>
  bt.defineTree<Senses, number>({ ...setup.spare, ...DEFAULTS }, bt.selector(guardBranches(setup)));

/** Spawns the guards, who take the trees in turn and are written to through their blackboards. */
export function spawnGuards(
  { agents, sensesOf }: GuardSetup,
  trees: readonly bt.Tree<Senses, number>[],
  start = true,
) {
  const world = bt.createWorld({ clock: 'manual' });
  const guards = Array.from({ length: agents }, (_, id) =>
    world.spawn(trees[id % trees.length], { self: id, blackboard: sensesOf(id), start }),
  );
  const controls: ReturnType<GuardAdapter> = {
    write: (id, key, value) => guards[id].blackboard.set(key, value),
    endFrame: () => world.advance(FRAME),
  };
  return { world, guards, ...controls };
}

/** One tree for all. */
export const adapter: GuardAdapter = (setup) => spawnGuards(setup, [guardTree(setup)]);
