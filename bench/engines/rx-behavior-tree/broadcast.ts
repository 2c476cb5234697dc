import * as bt from 'rx-behavior-tree';
import { FRAME } from '../../harness/workload.js';
import type { BroadcastAdapter } from '../../scenarios/broadcast.js';
import { recorded } from './recorded.js';

type Keys = { alarm: boolean };

/** The alarm is on a shared board. */
export const adapter: BroadcastAdapter = (agents, ledger) => {
  const alert: bt.Node<Keys, number> = bt.when((bb: Keys) => bb.alarm, recorded<Keys>(ledger, 0));
  const tree = bt.defineTree<Keys, number>({ alarm: false }, bt.selector([alert, recorded<Keys>(ledger, 1)]));
  const world = bt.createWorld({ clock: 'manual' });
  const town = world.blackboard({ alarm: false });
  for (let self = 0; self < agents; self++) world.spawn(tree, { self, shared: [town] });
  return (alarm) => {
    town.set('alarm', alarm);
    world.advance(FRAME);
  };
};
