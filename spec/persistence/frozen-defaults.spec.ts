import * as bt from 'rx-behavior-tree';
import { restore, restoreAgent, snapshot, snapshotAgent } from 'rx-behavior-tree/persistence';

const { freeze } = Object;
const IDLE = freeze({ name: 'idle' });
const treeOf = (defaults, root = bt.action({})) => bt.defineTree<any>(defaults, root, { name: 'npc' });

/** Saves an agent under some defaults, and returns its values under the next ones. */
function trip(defaults, { next = defaults, blackboard = {}, codec = undefined }: any = {}) {
  const world = bt.createWorld({ clock: 'manual' });
  world.spawn(treeOf(defaults), { id: 'ann', blackboard });
  const text = JSON.stringify(snapshot(world, { codec }));
  const agent = restore(text, { trees: [treeOf(next)], codec, clock: 'manual' }).agents.get('ann')!;
  return Object.fromEntries<any>(Object.keys(next).map((key) => [key, agent.blackboard.get(key)]));
}

test.each([IDLE, freeze([1, 2]), freeze([]), freeze(new Map([['a', {}]])), freeze(new Error('none'))])(
  'a frozen default comes back as itself: %p',
  (mode) => expect(trip({ mode }).mode).toBe(mode),
);

test('so does a frozen part of a mutable default, and a part of a frozen one', () => {
  const CONFIG = freeze({ route: [{ x: 1 }] });
  const { state, goal } = trip(
    { state: { modes: new Map([['now', [IDLE]]]) }, config: CONFIG, goal: null },
    { blackboard: { goal: CONFIG.route[0] } },
  );
  expect(state.modes.get('now')[0]).toBe(IDLE);
  expect(goal).toBe(CONFIG.route[0]);
});

test('it is itself in another key, another value, a queue, a shared board and a memory', () => {
  const seen: unknown[] = [];
  const remember = bt.action<any, any, any>({
    memory: () => ({ last: IDLE }),
    run: ({ memory }) => (seen.push(memory.last), bt.RUNNING),
  });
  const tree = treeOf({ before: null, mode: IDLE, nested: null, jobs: [] }, remember);
  const world = bt.createWorld({ clock: 'manual' });
  world.blackboard({ mode: IDLE }, { name: 'town' });
  const blackboard = { before: IDLE, nested: { set: new Set([IDLE]) } };
  world.spawn(tree, { id: 'ann', blackboard }).blackboard.push('jobs', IDLE);

  const copy = restore(snapshot(world), { trees: [tree], clock: 'manual' });
  seen.length = 0;
  copy.advance(10);
  const board: bt.Blackboard<any> = copy.agents.get('ann')!.blackboard;
  const held = [board.get('before'), ...board.get('nested').set, ...board.get('jobs'), ...seen];
  expect([...held, copy.boards.get('town')!.get('mode')].map((it) => it === IDLE)).toEqual(
    Array(5).fill(true),
  );
});

test('it is itself in an agent that was saved alone', () => {
  const tree = treeOf({ mode: IDLE });
  const data = snapshotAgent(bt.createWorld({ clock: 'manual' }).spawn(tree));
  expect(
    restoreAgent(bt.createWorld({ clock: 'manual' }), data, { trees: [tree] }).blackboard.get('mode'),
  ).toBe(IDLE);
});

test('constants with equal contents stay apart, and an equal value that is no default stays a copy', () => {
  const defaults = () => ({ a: freeze({}), b: freeze({}), c: null });
  const [old, next] = [defaults(), defaults()];
  const { a, b, c } = trip(old, { next, blackboard: { a: old.b, b: old.a, c: freeze({}) } });
  expect([a === next.b, b === next.a, c === next.a || c === next.b]).toEqual([true, true, false]);
});

test('constants that refer to each other come back as themselves', () => {
  const day: any = { name: 'day' };
  const night = freeze({ name: 'night', next: day });
  freeze(Object.assign(day, { next: night }));
  const { first, now } = trip({ first: day, now: null }, { blackboard: { now: night } });
  expect([first === day, now === night]).toEqual([true, true]);
});

describe('when the defaults have changed', () => {
  const WALK = freeze({ name: 'walk' });

  test('a saved value keeps its contents, and is still one object', () => {
    const next = { mode: WALK, last: null };
    const { mode, last } = trip({ mode: IDLE, last: null }, { next, blackboard: { last: IDLE } });
    expect([mode, mode === last, Object.isFrozen(mode)]).toEqual([{ name: 'idle' }, true, true]);
  });

  test('a constant is found where it has moved to', () => {
    const moved = freeze({ name: 'idle' });
    expect(trip({ mode: IDLE }, { next: { mode: WALK, all: [WALK, moved] } }).mode).toBe(moved);
  });

  test('a copy holds those of its parts that are still constants', () => {
    const { modes } = trip({ modes: freeze({ IDLE }) }, { next: { modes: freeze({ IDLE, WALK }) } });
    expect([Object.keys(modes), modes.IDLE === IDLE]).toEqual([['IDLE'], true]);
  });

  test('a part that may be changed is not taken for an equal one elsewhere', () => {
    const next = { bag: null, other: freeze({ list: freeze([]), items: [] }) };
    const { bag } = trip({ bag: freeze({ items: [] }) }, { next });
    expect([bag.items === next.other.items, Object.isFrozen(bag.items)]).toEqual([false, false]);
  });
});

describe('a default that cannot be copied', () => {
  class Speed {
    #value: number;
    constructor(value: number) {
      this.#value = value;
    }
    get value() {
      return this.#value;
    }
  }
  const defaults = () => ({
    states: { idle: freeze({ enter() {} }) },
    speed: freeze(new Speed(1)),
    onHit: () => {},
    held: null,
  });

  test('comes back by key and path, with no codec', () => {
    const [old, next] = [defaults(), defaults()];
    const copy = trip(old, { next, blackboard: { held: [old.states.idle.enter, old.speed] } });
    expect(copy.states.idle).toBe(next.states.idle);
    expect(copy.onHit).toBe(next.onHit);
    expect([copy.held[0] === next.states.idle.enter, copy.held[1] === next.speed]).toEqual([true, true]);
  });

  test('is asked for by name if it is gone', () => {
    expect(() => trip(defaults(), { next: { ...defaults(), states: {} } })).toThrow(
      'needs the default at "states.idle" of tree "npc"',
    );
  });

  test('is compared by its data if the codec encodes it', () => {
    const codec = {
      encode: (it) => (it instanceof Speed ? it.value : undefined),
      decode: (it) => new Speed(it),
    };
    const [old, same, faster] = [1, 1, 2].map((value) => ({ speed: freeze(new Speed(value)) }));
    expect(trip(old, { next: same, codec }).speed).toBe(same.speed);
    expect(trip(old, { next: faster, codec }).speed.value).toBe(1);
  });
});
