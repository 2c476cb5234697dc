import * as bt from 'rx-behavior-tree';
import { FRAME } from '../../harness/workload.js';
import type { ChurnAdapter } from '../../scenarios/churn.js';
import type { Senses } from '../../scenarios/guard-script.js';
import { guardTree } from './guard.js';

/** `destroy` calls the stop hook that is owed. */
export const adapter: ChurnAdapter<bt.Agent<Senses>> = (setup) => {
  const tree = guardTree(setup);
  const world = bt.createWorld({ clock: 'manual' });
  return {
    spawn: (id) => world.spawn(tree, { self: id, blackboard: setup.sensesOf(id) }),
    destroy: (agent) => agent.destroy(),
    endFrame: () => world.advance(FRAME),
  };
};
