import * as bt from 'rx-behavior-tree';
import type { Senses } from '../../scenarios/guard-script.js';
import { PATROL, PAUSE } from '../../scenarios/guard-suspend.js';
import type { GuardAdapter } from '../../scenarios/guard.js';
import { DEFAULTS, guardAction, guardBranches, spawnGuards } from './guard.js';

/** The selector suspends the patrol, and stops any other branch. */
export const adapter: GuardAdapter = (setup) => {
  const { ledger } = setup;
  const patrol = guardAction(setup, PATROL, {
    name: 'patrol',
    suspend: (ctx) => ledger.stop(ctx.self, PAUSE),
    resume: (ctx) => ledger.start(ctx.self, PAUSE),
  });
  const root = bt.selector([...guardBranches(setup).slice(0, PATROL), patrol], {
    preempt: (outgoing) => (outgoing.name === 'patrol' ? 'suspend' : 'stop'),
  });
  return spawnGuards(setup, [bt.defineTree<Senses, number>(DEFAULTS, root)]);
};
