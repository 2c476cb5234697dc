import * as bt from 'rx-behavior-tree';
import { positionAt, type Point } from '../geometry.js';
import { pathOf, walkTime, type Keys, type Self } from '../npc.js';
import type { Activity } from '../protocol.js';

/** A node of the NPCs' tree. */
export type Behavior = bt.Node<Keys, Self>;

/** What its hooks are called with. */
export type Context = bt.Context<Keys, Self>;

function show({ blackboard, self, agentId }: Context, activity: Activity): void {
  if (blackboard.get('activity') === activity) return;
  blackboard.set('activity', activity);
  self.zone.show(agentId);
}

/** Is seen to do something for a time. After a suspension `init` runs again, and the wait goes on. */
export const spend = (activity: Activity, duration: bt.Duration<Keys, Self>): Behavior =>
  bt.lifecycle({
    name: activity,
    init: bt.action((ctx: Context) => show(ctx, activity)),
    run: bt.wait(duration),
  });

const setOff: Behavior = bt.action((ctx) => {
  ctx.blackboard.set('setOffAt', ctx.now);
  show(ctx, 'walking');
});

const halt: Behavior = bt.action((ctx) => {
  const { blackboard, reason, now } = ctx;
  const path = pathOf(blackboard.values);
  const { x, y } = reason === 'success' ? path.to : positionAt(path, now);
  blackboard.set('x', x);
  blackboard.set('y', y);
  blackboard.set('setOffAt', null);
  show(ctx, 'idle');
});

/** One timer, however far it is. An interrupted walker halts, and later sets off again from there. */
export const walkTo = (place: (ctx: Context) => Point): Behavior =>
  bt.sequence([
    bt.action((ctx: Context) => {
      const { x, y } = place(ctx);
      ctx.blackboard.set('goalX', x);
      ctx.blackboard.set('goalY', y);
    }),
    bt.lifecycle({ name: 'walk', init: setOff, run: bt.wait<Keys, Self>(walkTime), stop: halt }),
  ]);
