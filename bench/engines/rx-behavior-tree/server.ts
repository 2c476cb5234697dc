import * as bt from 'rx-behavior-tree';
import {
  incrementalSaver,
  reloadInSlices,
  restore,
  restoreInto,
  snapshot,
} from 'rx-behavior-tree/persistence';
import type { IncrementalSaver } from 'rx-behavior-tree/persistence';
import { FRAME } from '../../harness/workload.js';
import type { ServerAdapter } from '../../scenarios/server.js';
import { guardTree } from './guard.js';

/** One world, whose guards are found by id. */
export const adapter: ServerAdapter = (setup) => {
  let tree = guardTree(setup);
  let world = bt.createWorld({ clock: 'manual' });
  let saver: IncrementalSaver | undefined;
  for (let id = 0; id < setup.agents; id++)
    world.spawn(tree, { id: String(id), self: id, blackboard: setup.sensesOf(id) });
  return {
    write: (id, key, value) => world.agents.get(String(id))!.blackboard.set(key, value),
    endFrame: () => world.advance(FRAME),
    rollBack: () => restoreInto(world, snapshot(world), { trees: [tree] }),
    *save() {
      for (const slice of (saver ??= incrementalSaver(world)).save()) yield JSON.stringify(slice);
    },
    restore(slices) {
      [world, saver] = [undefined as never, undefined];
      world = restore(slices, { trees: [tree], self: Number, clock: 'manual' });
    },
    reload: () => reloadInSlices(world, tree, (tree = guardTree(setup))),
  };
};
