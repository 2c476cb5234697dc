import * as bt from 'rx-behavior-tree';
import { FRAME } from '../../harness/workload.js';
import type { ErrandAdapter } from '../../scenarios/errands.js';

/** The hooks return the tasks, of whichever kind. */
export const adapter: ErrandAdapter<bt.Work> = ({ agents, ledger, slow, endless }) => {
  type Keys = { errand: number };
  const errand = (branch: number) =>
    bt.action<Keys, number>({
      init: slow,
      run(ctx) {
        ledger.start(ctx.self, branch);
        return endless();
      },
      stop(ctx) {
        ledger.stop(ctx.self, branch);
        return slow();
      },
    });
  const second: bt.Node<Keys, number> = bt.when((bb: Keys) => bb.errand === 1, errand(1));
  const tree = bt.defineTree<Keys, number>({ errand: 0 }, bt.selector([second, errand(0)]));
  const world = bt.createWorld({ clock: 'manual' });
  const all = Array.from({ length: agents }, (_, self) => world.spawn(tree, { self }));
  return {
    send: (id, next) => all[id].blackboard.set('errand', next),
    endFrame: () => world.advance(FRAME),
  };
};
