import * as bt from 'rx-behavior-tree';
import type { Keys, Self } from '../npc.js';
import type { Topic } from '../protocol.js';
import { seatOf } from '../town.js';
import { spend, type Behavior } from './moves.js';

const ANSWERS: Record<Topic, (bb: Readonly<Keys>, self: Self) => string> = {
  news: (bb, { zone }) => `It is past ${bb.hour}:00, and all is well in ${zone.zoneId}.`,
  directions: (_, { resident }) => `The pub is at ${seatOf(resident).x}, ${seatOf(resident).y}.`,
  trade: (bb) => (bb.plan === 'work' ? 'Have a look at my wares.' : 'Come back when I am at work.'),
};

const reply: Behavior = bt.action(({ blackboard, self, agentId }) => {
  const { playerId, requestId, topic } = blackboard.get('question')!;
  const text = ANSWERS[topic](blackboard.values, self);
  self.zone.tell(playerId, { type: 'reply', npcId: agentId, requestId, text });
});

const forget = (key: 'question' | 'newcomer', nothing: null | ''): Behavior =>
  bt.action(({ blackboard }) => blackboard.set(key, nothing));

/** Answers the oldest question at once, and takes half a second over it before the next. */
export const serve: Behavior = bt.consume(
  'questions',
  bt.sequence([reply, spend('serving', 500), forget('question', null)]),
  { name: 'serve', into: 'question' },
);

const sayHello: Behavior = bt.action(({ blackboard, self, agentId }) =>
  self.zone.tell(blackboard.get('newcomer'), { type: 'greet', npcId: agentId }),
);

/** Greets a player who has come near, and turns at once to the next who does. */
export const greet: Behavior = bt.when(
  (bb: Readonly<Keys>) => bb.newcomer,
  bt.sequence([sayHello, spend('greeting', 2000), forget('newcomer', '')]),
  { name: 'greet', restart: true },
);
