import * as bt from 'rx-behavior-tree';
import { Subject } from 'rxjs';
import { FRAME } from '../../harness/workload.js';
import type { LeakAdapter } from '../../scenarios/leak.js';
import { recorded } from './recorded.js';

type Keys = { seen: boolean; war: boolean; ready: boolean };

const HOUR = 3_600_000;

/** The sensor's source and one board last for ever; another board lasts a generation. No timer falls due. */
export const adapter: LeakAdapter = (agents, ledger) => {
  const fight: bt.Node<Keys, number> = bt.when(
    (bb: Keys) => bb.war && bb.ready && bb.seen,
    bt.timeout(HOUR, recorded<Keys>(ledger, 0)),
  );
  const tree = bt.defineTree<Keys, number>(
    { seen: false, war: false, ready: false },
    bt.selector([fight, recorded<Keys>(ledger, 1)]),
  );
  const world = bt.createWorld({ clock: 'manual' });
  const realm = world.blackboard({ war: true });
  const seen$ = new Subject<boolean>();
  return () => {
    const shared = [realm, world.blackboard({ ready: true })];
    const all = Array.from({ length: agents }, (_, self) => world.spawn(tree, { self, shared }));
    for (const { blackboard } of all)
      blackboard.connect('seen', seen$, { staleAfter: HOUR, fallback: false });
    seen$.next(true);
    world.advance(FRAME);
    for (const agent of all) agent.destroy();
  };
};
