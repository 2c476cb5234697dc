import * as bt from 'rx-behavior-tree';
import { FRAME } from '../../harness/workload.js';
import type { Senses } from '../../scenarios/guard-script.js';
import { BRANCHES, type GuardAdapter, type GuardSetup } from '../../scenarios/guard.js';

/** A selector of guarded actions. */
export function guardTree({ busy, ledger }: GuardSetup): bt.Tree<Senses, number> {
  const keepRunning = (): typeof bt.RUNNING => {
    ledger.tick();
    return bt.RUNNING;
  };
  const branches = BRANCHES.map(({ name, holds }, branch): bt.Node<Senses, number> => {
    const action = bt.action<Senses, number>({
      name,
      init: (ctx) => ledger.start(ctx.self, branch),
      stop: (ctx) => ledger.stop(ctx.self, branch),
      ...(busy && { run: keepRunning }),
    });
    return holds ? bt.when(holds, action) : action;
  });
  return bt.defineTree<Senses, number>(
    { health: 100, enemy: 0, distance: 0, noise: 0 },
    bt.selector(branches),
  );
}

/** The guards are written to through their blackboards. */
export const adapter: GuardAdapter = (setup) => {
  const { agents, sensesOf } = setup;
  const tree = guardTree(setup);
  const world = bt.createWorld({ clock: 'manual' });
  const guards = Array.from({ length: agents }, (_, id) =>
    world.spawn(tree, { self: id, blackboard: sensesOf(id) }),
  );
  return {
    write: (id, key, value) => guards[id].blackboard.set(key, value),
    endFrame: () => world.advance(FRAME),
  };
};
