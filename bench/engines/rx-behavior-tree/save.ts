import * as bt from 'rx-behavior-tree';
import { restore, snapshot } from 'rx-behavior-tree/persistence';
import { FRAME } from '../../harness/workload.js';
import type { SaveAdapter } from '../../scenarios/save.js';
import { guardTree } from './guard.js';

/** One snapshot of the whole world. */
export const adapter: SaveAdapter = (setup) => {
  const tree = guardTree(setup);
  const world = bt.createWorld({ clock: 'manual' });
  for (let id = 0; id < setup.agents; id++)
    world.spawn(tree, { id: String(id), self: id, blackboard: setup.sensesOf(id) });
  return {
    save: () => JSON.stringify(snapshot(world)),
    restore(text) {
      const copy = restore(text, { trees: [tree], self: Number, clock: 'manual' });
      return {
        write: (id, key, value) => copy.agents.get(String(id))!.blackboard.set(key, value),
        endFrame: () => copy.advance(FRAME),
      };
    },
  };
};
