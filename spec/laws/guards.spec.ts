import * as bt from 'rx-behavior-tree';
import { of, startWith } from 'rxjs';
import { source } from '../support/async.js';
import { key, leaf, on, succeeds } from '../support/leaves.js';
import { stage } from '../support/stage.js';

const watching = (guard, defaults = {}, options = {}) =>
  stage(bt.selector([bt.when(guard, leaf('a')), leaf('idle')]), defaults, options);

describe('R1. Guards subscribe to what they read', () => {
  test('R1: the subscriptions are the keys read on the last evaluation', () => {
    const guard = jest.fn((bb) => bb.armed && bb.enemy);
    const s = watching(guard, { armed: false, enemy: 0 });
    const runsOn = (name, value) => {
      guard.mockClear();
      s.bb.set(name, value);
      return guard.mock.calls.length > 0;
    };
    expect(runsOn('enemy', null)).toBe(false);
    expect(runsOn('armed', true)).toBe(true);
    expect(runsOn('enemy', 0)).toBe(true);
    expect(runsOn('armed', false)).toBe(true);
    expect(runsOn('enemy', 1)).toBe(false);
  });

  test('R1: a write runs only the guards that read that key', () => {
    const [x, y] = [jest.fn(key('x')), jest.fn(key('y'))];
    const s = stage(bt.selector([bt.when(x, leaf('a')), bt.when(y, leaf('b')), leaf('idle')]), {
      x: 0,
      y: 0,
    });
    jest.clearAllMocks();
    s.bb.set('y', null);
    expect([x.mock.calls.length, y.mock.calls.length]).toEqual([0, 1]);
  });

  test.each([0, 31, 32, 33, 64, 99])('R1: key %i of a hundred is watched apart from the others', (index) => {
    const names = Array.from({ length: 100 }, (_, i) => `k${i}`);
    const guard = jest.fn(key(names[index]));
    const s = watching(guard, Object.fromEntries(names.map((name) => [name, 0])));
    guard.mockClear();
    for (const name of names) if (name !== names[index]) s.bb.set(name, 1);
    expect(guard).not.toHaveBeenCalled();
    s.bb.set(names[index], 1);
    expect(s.state('a')).toBe('running');
  });

  test.each([
    [1, 1, 0],
    [NaN, NaN, 0],
    [0, -0, 1],
    [[], [], 1],
  ])('R1: over %p, a write of %p runs the guard %i times, by Object.is', (before, after, runs) => {
    const guard = jest.fn((bb) => bb.x === 'never');
    const s = watching(guard, { x: before });
    guard.mockClear();
    s.bb.set('x', after);
    expect(guard).toHaveBeenCalledTimes(runs);
  });

  test('R1: but for the audit, frames read no guard of a waiting agent', () => {
    const guard = jest.fn(key('x'));
    const s = stage(bt.waitUntil(guard), { x: false }, { world: { audit: false } });
    guard.mockClear();
    s.frames(10);
    expect(guard).not.toHaveBeenCalled();
  });

  test('R1: a finished tree watches nothing', () => {
    const guard = jest.fn(key('x'));
    const s = watching(guard, { x: false });
    s.agent.stop();
    guard.mockClear();
    s.bb.set('x', true);
    expect(guard).not.toHaveBeenCalled();
  });

  test('R1: a change made in place is seen at once after touch', () => {
    const s = watching((bb) => bb.jobs.length, { jobs: [] });
    s.bb.get('jobs').push('dig');
    expect(s.starts('a')).toBe(0);
    s.bb.touch('jobs');
    expect(s.state('a')).toBe('running');
  });
});

describe('R2. Outside state', () => {
  describe.each([
    ['an Observable', (stream$) => stream$],
    ['observe', (stream$) => ({ observe: () => stream$ })],
  ])('%s', (_, guardOf) => {
    test('R2: it is falsy until it first emits, then follows each value', () => {
      const seen = source();
      const s = watching(guardOf(seen.$));
      expect(s.state('idle')).toBe('running');
      seen.next(1);
      expect(s.state('a')).toBe('running');
      seen.next(0);
      expect(s.state('idle')).toBe('running');
    });

    test('R2: a value given on subscription is used for the first choice', () => {
      const s = watching(guardOf(of(true)));
      expect([s.state('a'), s.starts('idle')]).toEqual(['running', 0]);
    });

    test('R2: one subscription lasts for as long as its selector is active', () => {
      const seen = source();
      const s = stage(
        bt.selector([on('x', leaf('top')), bt.when(guardOf(seen.$), leaf('a')), leaf('idle')]),
        { x: false },
      );
      seen.next(true);
      s.bb.set('x', true);
      s.bb.set('x', false);
      expect([seen.opened, seen.open, s.state('a')]).toEqual([1, 1, 'running']);
      s.agent.stop();
      expect(seen.open).toBe(0);
    });

    test.each([
      ['forever', bt.forever],
      ['repeat', bt.repeat],
    ])('R2: one subscription lasts through the rounds of a %s', (_, loop) => {
      const seen = source();
      const s = stage(loop(bt.when(guardOf(seen.$.pipe(startWith(true))), succeeds('a', 10))));
      s.advance(35);
      expect([seen.opened, s.starts('a')]).toEqual([1, 4]);
      s.agent.destroy();
      expect(seen.open).toBe(0);
    });

    test('R2: outside any selector or loop, the subscription starts and ends with its node', () => {
      const seen = source();
      const s = stage(bt.sequence([bt.wait(10), bt.waitUntil(guardOf(seen.$)), leaf('a')]));
      expect(seen.opened).toBe(0);
      s.advance(10);
      expect(seen.open).toBe(1);
      seen.next(true);
      expect([seen.open, s.state('a')]).toEqual([0, 'running']);
    });

    test('R2: a later activation does not remember the last value', () => {
      const seen = source();
      const s = watching(guardOf(seen.$));
      seen.next(true);
      s.agent.stop();
      s.agent.start();
      expect(s.state('idle')).toBe('running');
    });
  });

  test("R2: observe is given the agent's own self", () => {
    const s = watching({ observe: (self) => self.seen$ }, {}, { self: { seen$: of(true) } });
    expect(s.state('a')).toBe('running');
  });

  test('R2: poll reads the blackboard and self each frame', () => {
    const self = { distance: 9 };
    const s = watching({ poll: (bb, me) => me.distance < bb.reach }, { reach: 5 }, { self });
    self.distance = 1;
    expect(s.starts('a')).toBe(0);
    s.frames();
    expect(s.state('a')).toBe('running');
  });

  test('R2: poll with every reads once a period, and not after its selector ends', () => {
    const poll = jest.fn(() => false);
    const s = watching({ poll, every: 100 });
    poll.mockClear();
    s.frames(30);
    s.agent.stop();
    s.frames(30);
    expect(poll).toHaveBeenCalledTimes(3);
  });

  test('R2: a holdFor clock runs on while a higher branch is active', () => {
    const s = stage(
      bt.selector([on('high', leaf('top')), on('x', leaf('a'), { holdFor: 100 }), leaf('idle')]),
      { high: true, x: true },
    );
    s.advance(150);
    s.bb.set('high', false);
    expect([s.state('a'), s.starts('idle')]).toEqual(['running', 0]);
  });

  test('R2: outside any selector or loop, a holdFor clock starts with its node', () => {
    const s = stage(bt.sequence([bt.wait(500), bt.waitUntil(key('x'), { holdFor: 100 })]), { x: true });
    s.advance(1000);
    expect(s.times('waitUntil', 'done')).toEqual([600]);
  });

  test('R2: a predicate that read no key is polled each frame', () => {
    let outside = false;
    const s = watching(() => outside);
    outside = true;
    s.frames();
    expect(s.state('a')).toBe('running');
    outside = false;
    s.frames();
    expect(s.state('idle')).toBe('running');
  });

  test.each([
    ['Promise', async (bb) => bb.x],
    ['Observable', (bb) => of(bb.x)],
    ['Promise', { poll: async () => true }],
  ])('R2: a predicate that returns a %s is an error, not a truthy value', (kind, guard) => {
    const s = watching(guard, { x: true });
    expect([s.starts('a'), s.state('idle')]).toEqual([0, 'running']);
    expect(s.takeErrors()).toMatchObject([
      { path: 'selector#0/when#0', message: expect.stringContaining(kind) },
    ]);
  });
});

test.each([
  ['get', (board) => board.get('open')],
  ['values', (board) => board.values.open],
])('R2: a guard that also reads another board through %s is polled', (_, read) => {
  const s: any = stage(
    bt.waitUntil((bb: any) => bb.x && read(other)),
    { x: true },
    { start: false },
  );
  const other = s.world.blackboard({ open: false });
  s.agent.start();
  other.set('open', true);
  s.frames();
  expect(s.agent.outcome).toBe('success');
});

test.each(['events', 10] as const)(
  'R1: each of many guards on one key hears of it, evaluated by %p',
  (evaluation) => {
    const branches = Array.from({ length: 100 }, (_, i) => bt.when((bb: any) => bb.x === i, leaf(`a${i}`)));
    const s = stage(bt.selector([...branches, leaf('idle')]), { x: -1 }, { evaluation });
    const order = [99, 8, 38, 37, 7, 68, 0, 99];
    const active = order.map((x) => (s.bb.set('x', x), s.advance(10), s.state(`a${x}`)));
    expect(active).toEqual(order.map(() => 'running'));
  },
);
