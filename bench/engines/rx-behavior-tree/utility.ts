import * as bt from 'rx-behavior-tree';
import { FRAME } from '../../harness/workload.js';
import type { Senses } from '../../scenarios/guard-script.js';
import type { GuardAdapter } from '../../scenarios/guard.js';
import { PATROL_SCORE, SCORES } from '../../scenarios/utility.js';
import { recorded } from './recorded.js';

/** One `utility` node. */
export const adapter: GuardAdapter = ({ agents, ledger, sensesOf }) => {
  const branches = [...SCORES, PATROL_SCORE].map((score, branch) => ({
    score,
    node: recorded<Senses>(ledger, branch),
  }));
  const tree = bt.defineTree<Senses, number>(sensesOf(0), bt.utility(branches));
  const world = bt.createWorld({ clock: 'manual' });
  const all = Array.from({ length: agents }, (_, self) =>
    world.spawn(tree, { self, blackboard: sensesOf(self) }),
  );
  return {
    write: (id, key, value) => all[id].blackboard.set(key, value),
    endFrame: () => world.advance(FRAME),
  };
};
