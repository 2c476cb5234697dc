import * as bt from 'rx-behavior-tree';
import { restoreAgent, snapshotAgent } from 'rx-behavior-tree/persistence';
import { NEVER, Subject } from 'rxjs';
import { manualWorld, restored, saved } from '../support/persistence.js';

const stamp = bt.action<any>(({ blackboard, now }) => blackboard.push('times', now));
const tree = (root, defaults = {}) => bt.defineTree<any>({ times: [], ...defaults }, root);
const valueOf = (world, key) => world.agents.get('ann').blackboard.get(key);

function savedAt(ms, from, options = {}) {
  const { world } = manualWorld();
  world.spawn(from, { id: 'ann', ...options });
  world.advance(ms);
  return saved(world);
}

describe('elapsed', () => {
  test('counts towards a timer', () => {
    const trees = [tree(bt.sequence([bt.wait(1000), stamp]))];
    const { world } = restored(savedAt(100, trees[0]), { trees, elapsed: 600 });
    world.advance(1000);
    expect(valueOf(world, 'times')).toEqual([1000]);
  });

  test('is not replayed: a loop that would have gone round many times goes round once', () => {
    const trees = [tree(bt.forever(bt.sequence([bt.wait(100), stamp])))];
    const { world } = restored(savedAt(50, trees[0]), { trees, elapsed: 10_000 });
    world.advance(100);
    expect(valueOf(world, 'times')).toEqual([10_050, 10_150]);
  });

  test('counts towards a cooldown', () => {
    const trees = [tree(bt.forever(bt.selector([bt.cooldown(1000, stamp), bt.action({})])))];
    const { world } = restored(savedAt(100, trees[0]), { trees, elapsed: 800 });
    world.advance(200);
    expect(valueOf(world, 'times')).toEqual([0, 1000]);
  });

  test('puts agents that were saved at different times on one timeline', () => {
    const trees = [tree(bt.sequence([bt.wait(1000), stamp]))];
    const old = manualWorld().world;
    const agents = [old.spawn(trees[0], { id: 'a' }), old.spawn(trees[0], { id: 'b' })];
    const saves = agents.map((agent) => (old.advance(200), snapshotAgent(agent)));
    const { world } = manualWorld();
    const copies = saves.map((data) => restoreAgent(world, data, { trees, elapsed: 400 - data.time }));
    world.advance(1000);
    expect(copies.map(({ blackboard }) => blackboard.get('times'))).toEqual([[600], [600]]);
  });

  test.each([-1, NaN, Infinity, '5'])('refuses %p', (elapsed) => {
    const trees = [tree(stamp)];
    expect(() => restored(savedAt(0, trees[0]), { trees, elapsed })).toThrow(/elapsed/);
  });
});

test('the restored hook is called for running actions only, with their memory, and its error fails nothing', () => {
  const seen: unknown[] = [];
  const acts = (name) =>
    bt.action({
      name,
      memory: () => ({ pose: name }),
      restored({ memory }) {
        seen.push(memory.pose);
        throw new Error('no sprite');
      },
    });
  const trees = [tree(bt.sequence([acts('sit'), acts('stand')]))];
  const { world, errors } = restored(savedAt(0, trees[0]), { trees });
  expect([seen, world.agents.get('ann')!.state]).toEqual([['sit'], 'running']);
  expect(errors.map(({ message }) => message)).toEqual([
    expect.stringMatching(/restored hook of .*sit.*no sprite/),
  ]);
});

test('an agent that had a self is refused without one, unless it is given null', () => {
  const trees = [tree(bt.action({}))];
  const data = savedAt(0, trees[0], { self: {} });
  expect(() => restored(data, { trees })).toThrow(/"ann" was saved with a self/);
  expect(restored(data, { trees, self: () => null }).world.agents.size).toBe(1);
});

describe('a sensor that was last heard 60 ms before the save', () => {
  const trees = [tree(bt.action({}), { heat: 0 })];
  const sensor = (source) => ({ source, staleAfter: 100, fallback: -1 });
  function heard(world, pass) {
    const heat$ = new Subject();
    world.spawn(trees[0], { id: 'ann' }).blackboard.connect('heat', heat$, { staleAfter: 100, fallback: -1 });
    heat$.next(20);
    pass(60);
    return saved(world);
  }

  test.each([
    ['is connected again', { sensors: () => ({ heat: sensor(NEVER) }) }],
    ['is not', {}],
  ])('goes stale 40 ms later if it %s', (_, options) => {
    const old = manualWorld().world;
    const { world } = restored(
      heard(old, (ms) => old.advance(ms)),
      { trees, ...options },
    );
    const values = [39, 1].map((ms) => (world.advance(ms), valueOf(world, 'heat')));
    expect(values).toEqual([20, -1]);
  });

  test('is stale at once on a real-time clock that was down for longer', () => {
    jest.useFakeTimers();
    const old = bt.createWorld();
    const data = heard(old, (ms) => jest.advanceTimersByTime(ms));
    old.destroy();
    jest.advanceTimersByTime(5000);
    const { world } = restored(data, { trees, clock: undefined });
    expect(valueOf(world, 'heat')).toBe(-1);
    world.destroy();
    jest.useRealTimers();
  });
});
