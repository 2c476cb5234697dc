import * as bt from 'rx-behavior-tree';
import { createStage, leaf, takes } from 'rx-behavior-tree/testing';

const stage = createStage();

const counter = leaf('count', {
  memory: () => ({ n: 0 }),
  run: ({ memory }) => ++memory.n > 2,
  stop: takes(5),
});
const actor = stage.spawn(bt.defineTree({ health: 100 }, counter));
actor.bb.set('health', 50);
// @ts-expect-error An actor's blackboard has its tree's types.
actor.bb.set('health', 'low');
// @ts-expect-error A phase takes a hook or 'manual'.
leaf('a', { run: 'later' });

const speaker = bt.defineTree({}, leaf<object, { say(): void }>('speak', { run: ({ self }) => self.say() }));
stage.spawn(speaker, { self: { say() {} } });
// @ts-expect-error The tree needs a self.
stage.spawn(speaker);
