import * as bt from 'rx-behavior-tree';
import type { Log } from '../../scenarios/guard.js';

/** An action that holds until it is displaced, and tells the ledger of its init and stop. */
export const recorded = <B>(ledger: Log, branch: number): bt.Node<B, number> =>
  bt.action<B, number>({
    init: (ctx) => ledger.start(ctx.self, branch),
    stop: (ctx) => ledger.stop(ctx.self, branch),
  });
