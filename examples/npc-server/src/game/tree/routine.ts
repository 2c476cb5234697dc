import * as bt from 'rx-behavior-tree';
import type { Point } from '../geometry.js';
import { homeZoneOf, placeOf, type Keys, type Self } from '../npc.js';
import { borderNear, homeOf, seatOf, workplaceOf } from '../town.js';
import { begin, halt, seenAs, spend, stepTo, walkTo, type Behavior, type Context } from './moves.js';

const SEATING_TIME = 1500;
/** The chance, after each act, that a visitor turns home. */
const HOMESICKNESS = 0.05;

/** Visitors only ever go home, so no zone fills up or empties. */
const considerTrip: Behavior = bt.action(
  ({ blackboard, self, agentId, random }) => {
    const { neighbours, wanderlust } = self.zone;
    if (random() >= (self.isVisitor ? HOMESICKNESS : wanderlust)) return;
    const to = self.isVisitor ? homeZoneOf(agentId) : neighbours[Math.floor(random() * neighbours.length)];
    if (to !== undefined) blackboard.set('boundFor', to);
  },
  { name: 'consider a trip' },
);

const pause = bt.wait([5000, 30_000]);
const passTime = bt.forever(bt.sequence([pause, considerTrip]));

function nextJob({ self, random }: Context): Point {
  const { x, y } = workplaceOf(self.resident);
  return { x: x + Math.floor(random() * 5), y: y + Math.floor(random() * 5) };
}

const work = bt.sequence([
  walkTo(({ self }) => workplaceOf(self.resident)),
  bt.lifecycle({
    name: 'working',
    init: begin('working'),
    run: bt.forever(bt.sequence([stepTo(nextJob), pause, considerTrip])),
    stop: halt,
  }),
]);

const sleep = bt.sequence([walkTo(({ self }) => homeOf(self.resident)), seenAs('sleeping', passTime)]);

const pub = bt.sequence([
  walkTo(({ self }) => seatOf(self.resident)),
  bt.lifecycle({
    name: 'seat',
    init: spend('sitting down', SEATING_TIME),
    run: seenAs('drinking', passTime),
    // Without this, a drinker would stand up for every player who comes to talk.
    suspend: bt.action(() => {}, { name: 'stay seated' }),
    stop: spend('standing up', SEATING_TIME),
  }),
]);

/** The next zone clears `boundFor`, which ends this branch there. */
const travel = bt.sequence([
  walkTo(({ blackboard }) => borderNear(placeOf(blackboard))),
  bt.action<Keys, Self>(
    async ({ blackboard, self, agentId, signal }) => {
      // An agent can be saved only once its world has settled.
      await Promise.resolve();
      if (!signal.aborted) self.zone.handOver(agentId, blackboard.get('boundFor'));
    },
    { name: 'cross the border' },
  ),
]);

/** An NPC's day. When the plan changes, what it was doing ends gracefully first. */
export const routine: Behavior = bt.match(
  (bb: Readonly<Keys>) => bb.plan,
  { work, pub, sleep, travel },
  { name: 'routine' },
);
