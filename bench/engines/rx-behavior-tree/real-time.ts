import * as bt from 'rx-behavior-tree';
import type { RealTimeAdapter } from '../../scenarios/real-time.js';

/** A world with the default options. */
export const adapter: RealTimeAdapter = (periods, times, act) => {
  const tree = bt.defineTree<{ period: number }, number>(
    { period: 0 },
    bt.repeat(bt.sequence([bt.wait((bb) => bb.period), bt.action((ctx) => act(ctx.self))]), { times }),
  );
  const world = bt.createWorld();
  periods.forEach((period, self) => world.spawn(tree, { self, blackboard: { period } }));
};
