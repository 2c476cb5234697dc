import * as bt from 'rx-behavior-tree';
import type { GuardNode } from './keys.js';
import { go, note, play } from './moves.js';

// Whatever calls him away waits for `stop`, so he never leaves without standing up and paying.
const haveABeer: GuardNode = bt.lifecycle({
  name: 'have a beer',
  init: bt.uninterruptible(play('sit down', 900)),
  run: play('drink', 9000),
  stop: bt.sequence([play('stand up', 1100), play('pay', 800)], { name: 'take leave' }),
});

/** A thirsty guard's errand. If it is cut short he is still thirsty, and comes back. */
export const visitPub: GuardNode = bt.sequence(
  [go('walk to pub', 'walk', (_, self) => self.seat), haveABeer, note('refreshed', { thirsty: false })],
  { name: 'visit pub' },
);

/** Runs beside all else, and sleeps while he is thirsty. */
export const thirst: GuardNode = bt.forever(
  bt.when((bb) => !bb.thirsty, bt.delay([15_000, 70_000], note('get thirsty', { thirsty: true }))),
  { name: 'thirst' },
);
