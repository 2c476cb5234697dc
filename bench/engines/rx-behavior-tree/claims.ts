import * as bt from 'rx-behavior-tree';
import { FRAME } from '../../harness/workload.js';
import type { ClaimsAdapter } from '../../scenarios/claims.js';

type Keys = { free: number };

/** A claim above an idle branch. */
export const adapter: ClaimsAdapter = (agents, ledger) => {
  const take = bt.action<Keys, number>((ctx) => {
    ledger.tick();
    ledger.start(ctx.self, 0);
  });
  const idle = bt.action({ init: () => ledger.tick() });
  const tree = bt.defineTree<Keys, number>(
    { free: 0 },
    bt.forever(bt.selector([bt.claim('free', bt.sequence([take, bt.wait(FRAME)])), idle])),
  );
  const world = bt.createWorld({ clock: 'manual' });
  const shared = [world.blackboard({ free: 1 })];
  for (let self = 0; self < agents; self++) world.spawn(tree, { self, shared });
  return () => world.advance(FRAME);
};
