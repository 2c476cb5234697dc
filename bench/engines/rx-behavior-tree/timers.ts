import * as bt from 'rx-behavior-tree';
import { FRAME } from '../../harness/workload.js';
import type { TimersAdapter } from '../../scenarios/timers.js';

/** One tree, which reads each agent's period from its blackboard. */
export const adapter: TimersAdapter = (periods, ledger) => {
  const tree = bt.defineTree<{ period: number }, number>(
    { period: 0 },
    bt.forever(bt.sequence([bt.wait((bb) => bb.period), bt.action((ctx) => ledger.start(ctx.self, 0))])),
  );
  const world = bt.createWorld({ clock: 'manual' });
  periods.forEach((period, id) => world.spawn(tree, { self: id, blackboard: { period } }));
  return () => world.advance(FRAME);
};
