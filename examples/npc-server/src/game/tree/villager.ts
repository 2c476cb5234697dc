import * as bt from 'rx-behavior-tree';
import { defaults } from '../npc.js';
import { greet, serve } from './company.js';
import { routine } from './routine.js';

/** Every NPC's tree. Players come first; the routine is suspended for them, and goes on where it was. */
export const villager = bt.defineTree(
  defaults,
  bt.forever(bt.selector([serve, greet, routine], { preempt: 'suspend' })),
  { name: 'villager' },
);
