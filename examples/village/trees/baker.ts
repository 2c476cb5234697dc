import * as bt from 'rx-behavior-tree';
import { POSTS, type Post } from '../game/map.js';
import { villagerDefaults, type VillagerNode } from './keys.js';
import { go, play } from './moves.js';
import { drinkAtPub } from './pub.js';

const walk = (name: string, post: Post): VillagerNode => go(name, 'walk', () => POSTS[post]);

// A script: each node that it yields runs as its child, and a step that fails is thrown.
const day: VillagerNode = bt.action(
  function* () {
    yield play('bake', 5000);
    yield walk('walk to market', 'market');
    yield play('sell', 6000);
    try {
      yield drinkAtPub;
    } catch {
      yield play('look', 1500, 'find no stool');
    }
    yield walk('walk home', 'bakery');
  },
  { name: 'day' },
);

const watchTheGuards: VillagerNode = bt.when((bb) => bb.alarm, bt.forever(play('look', 2200)), {
  name: 'alarm?',
});

/** An alarm suspends her day, which then goes on from the same step. */
export const bakerTree = bt.defineTree(
  villagerDefaults,
  bt.selector([watchTheGuards, bt.forever(day)], { name: 'baker', preempt: 'suspend' }),
);
