import * as bt from 'rx-behavior-tree';

const defaults = {
  thirsty: false,
  alarm: false,
  noise: null as { what: string; loudness: number } | null,
  health: 100,
  post: 'north gate',
  purse: [2, 5, 5],
};
type Keys = typeof defaults;

const act = (name: string, ms: number) => bt.wait(ms, { name });

/** A guard who suspends his patrol to drink, and needs 2.5 s to leave the pub. */
export const guardTree = bt.defineTree(
  defaults,
  bt.selector(
    [
      bt.when(
        (bb: Keys) => bb.alarm,
        bt.sequence([act('draw sword', 1000), act('charge', 2000), bt.action({ name: 'duel' })]),
        {
          name: 'fight',
        },
      ),
      bt.when(
        (bb: Keys) => bb.thirsty,
        bt.lifecycle({
          name: 'visit pub',
          init: act('sit down', 1500),
          run: bt.action({ name: 'sip ale' }),
          stop: bt.sequence([act('stand up', 1500), act('pay', 1000)]),
        }),
        { name: 'drink' },
      ),
      bt.forever(bt.sequence([act('walk to gate', 1500), act('walk to well', 2500)]), { name: 'patrol' }),
    ],
    { name: 'duties', preempt: (outgoing) => (outgoing.name === 'patrol' ? 'suspend' : 'stop') },
  ),
  { name: 'guard' },
);

/** A manual world of guards, from `guard-0` on. */
export function town(size = 3) {
  const world = bt.createWorld({ clock: 'manual' });
  const guards = Array.from({ length: size }, (_, i) => world.spawn(guardTree, { id: `guard-${i}` }));
  return { world, guard: guards[0]! };
}

/** Thirst at 3 s and an alarm at 7 s; the fight starts at 9.5 s, and it is then 12 s. */
export function playEvening({ world, guard }: ReturnType<typeof town>): void {
  world.advance(3000);
  guard.blackboard.set('thirsty', true);
  world.advance(4000);
  guard.blackboard.set('alarm', true);
  world.advance(5000);
}

/** 501 nodes: 50 branches of 10, of which the key `job` picks one. */
export const largeTree = bt.defineTree(
  { job: 30 },
  bt.selector(
    Array.from({ length: 50 }, (_, job) =>
      bt.when(
        (bb: { job: number }) => bb.job === job,
        bt.sequence(Array.from({ length: 8 }, (_, step) => act(`step ${job}.${step}`, 1000))),
        { name: `job ${job}` },
      ),
    ),
  ),
);
