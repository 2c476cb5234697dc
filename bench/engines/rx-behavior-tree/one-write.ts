import * as bt from 'rx-behavior-tree';
import { THRESHOLD, type OneWriteAdapter } from '../../scenarios/one-write.js';
import { recorded } from './recorded.js';

type Keys = Record<string, number>;

/** One selector, with the branches that matter last. */
export const adapter: OneWriteAdapter = ({ branches, keys, agents }, ledger) => {
  const names = Array.from({ length: keys }, (_, index) => `key${index}`);
  const guarded = (holds: (bb: Keys) => boolean, branch: number): bt.Node<Keys, number> =>
    bt.when(
      (bb: Keys) => {
        ledger.tick();
        return holds(bb);
      },
      recorded<Keys>(ledger, branch),
    );
  const unrelated = Array.from({ length: branches }, (_, index) =>
    guarded((bb) => bb[names[index % keys]] > 0, 2),
  );
  const tree = bt.defineTree<Keys, number>(
    Object.fromEntries([...names, 'level'].map((name) => [name, 0])),
    bt.selector([...unrelated, guarded((bb) => bb.level > THRESHOLD, 0), recorded<Keys>(ledger, 1)]),
  );
  const world = bt.createWorld({ clock: 'manual' });
  const all = Array.from({ length: agents }, (_, self) => world.spawn(tree, { self }));
  return (id, level) => all[id].blackboard.set('level', level);
};
