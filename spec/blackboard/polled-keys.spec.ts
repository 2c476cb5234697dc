import * as bt from 'rx-behavior-tree';
import { record, replay } from 'rx-behavior-tree/persistence';
import { VirtualTimeScheduler } from 'rxjs';
import { collect } from '../support/async.js';
import { DEPLOYS, manualWorld } from '../support/persistence.js';

const branch = (name: string, guard) => bt.when(guard, bt.action({ name }));
const choice = () =>
  bt.selector<any>([
    branch('sleep', (bb) => bb.tired),
    branch('bite', (bb) => bb.distance < 5),
    branch('chase', (bb) => bb.distance < 10),
    bt.action({ name: 'idle' }),
  ]);

function starts(world: bt.World) {
  const lines: string[] = [];
  world
    .events({ node: ['sleep', 'bite', 'chase', 'idle'], state: 'running' })
    .subscribe(({ time, node }) => lines.push(`${time} ${node.name}`));
  return lines;
}

function hunter(every?: number, { evaluation = 'events' as bt.Evaluation, scoped = false } = {}) {
  const { world, errors } = manualWorld();
  const self = { distance: 20 };
  const poll = jest.fn((_, { distance }) => distance);
  const keys = bt.derive({ tired: false }, { distance: { poll, every } });
  const treeOf = () =>
    scoped
      ? bt.defineTree<any>(
          {},
          bt.forever(bt.forceSuccess(bt.timeout(250, bt.scope({ own: keys } as any, choice())))),
        )
      : bt.defineTree<any>(keys, choice());
  const [tree, started] = [treeOf(), starts(world)];
  const agent = world.spawn(tree, { id: 'wolf', self, evaluation });
  return { world, errors, self, poll, tree, treeOf, agent, started };
}

const frames = (world: bt.World, count: number) => {
  for (let frame = 0; frame < count; frame++) world.advance(10);
};

test('a polled key is read once a frame for all its guards and readers', () => {
  const { world, self, poll, agent, started } = hunter();
  frames(world, 3);
  self.distance = 7;
  frames(world, 1);
  expect([agent.blackboard.get('distance'), poll.mock.calls.length]).toEqual([7, 5]);
  expect(started).toEqual(['0 idle', '40 chase']);
});

test('with every it is read once in that time, and needs no frames', () => {
  const { world, self, poll, agent, started, errors } = hunter(100);
  self.distance = 7;
  frames(world, 9);
  expect(agent.blackboard.get('distance')).toBe(20);
  world.advance(210);
  expect([started, poll.mock.calls.length, errors]).toEqual([['0 idle', '100 chase'], 4, []]);
  expect(world.stats()).toMatchObject({ polledGuards: 2, frameWork: 0 });
});

test('its guards decide together, whichever began to watch first', () => {
  const { world } = manualWorld();
  let distance = 20;
  const keys = bt.derive({ armed: false }, { distance: { poll: () => distance, every: 100 } });
  const root = bt.selector<any>([
    branch('bite', (bb) => bb.armed && bb.distance < 5),
    branch('chase', (bb) => bb.distance < 10),
    bt.action({}),
  ]);
  const started = starts(world);
  world.spawn(bt.defineTree(keys, root)).blackboard.set('armed', true);
  distance = 1;
  world.advance(100);
  expect(started).toEqual(['100 bite']);
});

describe.each([undefined, 100])('every: %s', (every) => {
  test.each<[string, (agent) => void]>([
    ['in a higher branch', (agent) => agent.blackboard.set('tired', true)],
    ['suspended', (agent) => agent.suspend()],
    ['stopped', (agent) => agent.stop()],
  ])('an agent that is %s polls nothing, and is up to date when it comes back', (_, leave) => {
    const { world, self, poll, agent, started } = hunter(every);
    leave(agent);
    self.distance = 1;
    frames(world, 50);
    expect(poll).toHaveBeenCalledTimes(1);
    expect(world.stats()).toMatchObject({ polledGuards: 0, timers: 0 });
    agent.blackboard.set('tired', false);
    agent.resume();
    agent.start();
    expect(started.at(-1)).toBe('500 bite');
  });

  test('a periodic agent polls only at its turn', () => {
    const { world, self, poll, started } = hunter(every, { evaluation: 250 });
    self.distance = 1;
    frames(world, 30);
    expect([started, poll.mock.calls.length]).toEqual([['0 idle', '250 bite'], 2]);
  });

  test('select follows it, alone or with other keys', () => {
    const { world, self, agent } = hunter(every);
    const alone = collect(agent.blackboard.select('distance'));
    const mixed = collect(agent.blackboard.select((bb) => !bb.tired && bb.distance));
    self.distance = 15;
    frames(world, 10);
    expect([alone.values, mixed.values]).toEqual([
      [20, 15],
      [20, 15],
    ]);
  });

  test.each(DEPLOYS)('it goes on after a %s', (_, deploy) => {
    const old = hunter(every);
    frames(old.world, 3);
    const { world, errors } = deploy(
      old,
      old.tree,
      old.treeOf(),
      _ === 'restore' ? { self: () => old.self } : {},
    );
    const started = starts(world);
    old.self.distance = 1;
    frames(world, 10);
    expect([started, errors]).toEqual([[`${every ?? 40} bite`], []]);
  });

  test.each([{}, { evaluation: 250 }, { scoped: true }])(
    'a replay does the same with no poll: %j',
    (options) => {
      const { world, self, poll, tree, started } = hunter(every, options);
      const recorder = record(world);
      for (const distance of [20, 7, 7, 1, 20]) {
        self.distance = distance;
        frames(world, 30);
      }
      poll.mockClear();
      const player = replay(recorder.take(), { trees: [tree] });
      const replayed = starts(player.world);
      player.run();
      expect(replayed.length).toBeGreaterThan(2);
      expect([replayed, poll.mock.calls]).toEqual([started.slice(1), []]);
    },
  );
});

test('each agent has its own value, and agents are spread over the period', () => {
  const { world, tree, poll, agent } = hunter(100);
  const other = world.spawn(tree, { self: { distance: 8 } });
  expect([agent, other].map(({ blackboard }) => blackboard.get('distance'))).toEqual([20, 8]);
  world.advance(80);
  expect(poll).toHaveBeenCalledTimes(3);
});

test('a world that keeps its own time wakes once a period', () => {
  const clock = new VirtualTimeScheduler(undefined, 1000);
  const times: number[] = [];
  const keys = bt.derive(
    { tired: false },
    { distance: { poll: () => 20 + times.push(clock.now()), every: 400 } },
  );
  bt.createWorld({ clock }).spawn(bt.defineTree<any>(keys, choice()));
  clock.flush();
  expect(times).toEqual([0, 400, 800]);
});

test('a poll that throws is reported once for each guard, and is tried again', () => {
  const { world, errors, poll, started } = hunter(100);
  poll.mockImplementation(() => {
    throw new Error('blind');
  });
  world.advance(300);
  poll.mockImplementation(() => 1);
  world.advance(100);
  expect([errors.length, poll.mock.calls.length, started.at(-1)]).toEqual([2, 5, '400 bite']);
});

test('a bad polled key is refused by name', () => {
  const define = (given) => () => bt.derive({}, { near: given });
  expect(define({ poll: () => 1, evry: 5 })).toThrow(/"near" has no option "evry"/);
  expect(define({ poll: () => 1, every: -1 })).toThrow(/"near": every must be/);
  expect(define({ every: 5 })).toThrow(/"near" must be a function of the blackboard or { poll }/);
  const agent = manualWorld().world.spawn(bt.defineTree(define({ poll: async () => 1 })(), bt.action({})));
  expect(() => agent.blackboard.get('near')).toThrow(/"near" returned a Promise/);
});
