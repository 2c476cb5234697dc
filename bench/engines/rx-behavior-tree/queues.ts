import * as bt from 'rx-behavior-tree';
import { FRAME } from '../../harness/workload.js';
import { JOB_TIME, type QueuesAdapter } from '../../scenarios/queues.js';

type Keys = { jobs: number[]; job: number };

/** `push` and `consume`. */
export const adapter: QueuesAdapter = (agents, ledger) => {
  const begin = bt.action<Keys, number>((ctx) => ledger.start(ctx.self, ctx.blackboard.get('job')));
  const tree = bt.defineTree<Keys, number>(
    { jobs: [], job: 0 },
    bt.forever(bt.consume('jobs', bt.sequence([begin, bt.wait(JOB_TIME)]), { into: 'job' })),
  );
  const world = bt.createWorld({ clock: 'manual' });
  const all = Array.from({ length: agents }, (_, self) => world.spawn(tree, { self }));
  return { push: (id, job) => all[id].blackboard.push('jobs', job), endFrame: () => world.advance(FRAME) };
};
