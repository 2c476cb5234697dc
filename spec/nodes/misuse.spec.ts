import * as bt from 'rx-behavior-tree';
import { instant, key, leaf, on, throws } from '../support/leaves.js';
import { parents } from '../support/parents.js';
import { stage } from '../support/stage.js';

// What plain JavaScript can call: the same functions, with no types in the way.
const js: any = bt;
const name = 'culprit';
const child = bt.wait(1);

/** Mistakes are refused when the node is made or, at the latest, when its tree is defined. */
const building = (make) => () => bt.defineTree({}, make());

describe('a child that is no node', () => {
  describe.each([undefined, null, 3, {}, instant, [child]].map((value) => [value]))('%p', (value) => {
    test.each(parents.filter(([kind]) => kind !== 'lifecycle' || value != null))(
      'is refused by %s, which names itself',
      (_, wrap) => {
        expect(building(() => wrap(value as never))).toThrow(/parent/);
      },
    );

    test('is refused as a root', () => {
      expect(building(() => value)).toThrow(/node/);
    });
  });

  test.each(['sequence', 'selector', 'parallel'])('%s refuses children that are not in an array', (kind) => {
    expect(building(() => js[kind](child, child))).toThrow(/array/i);
  });
});

describe.each([
  ['wait', (duration) => js.wait(duration, { name })],
  ['timeout', (duration) => js.timeout(duration, child, { name })],
  ['cooldown', (duration) => js.cooldown(duration, child, { name })],
  ['retry', (delay) => js.retry(bt.invert(child), { name, delay })],
])('the duration of %s', (_, make) => {
  test.each([[-1], [NaN], ['100'], [[100, 50]], [[-1, 5]], [[1]]])(
    '%p is refused, naming the node',
    (duration) => {
      expect(building(() => make(duration))).toThrow(name);
    },
  );

  test.each([-1, NaN, undefined])('a function that gives %p is reported, naming the node', (ms) => {
    const s = stage(make(() => ms));
    s.advance(10);
    expect(s.takeErrors()).toMatchObject([{ path: name }]);
  });
});

describe.each([
  ['condition', (guard, options = {}) => js.condition(guard, { name, ...options })],
  ['waitUntil', (guard, options = {}) => js.waitUntil(guard, { name, ...options })],
  ['when', (guard, options = {}) => js.when(guard, child, { name, ...options })],
])('the guard of %s', (_, make) => {
  test.each([undefined, true, 'alarm', {}, { poll: 1 }, { observe: 1 }, { poll: instant, every: -1 }, child])(
    'a guard that is none is refused, naming the node (%#)',
    (guard) => {
      expect(building(() => make(guard))).toThrow(name);
    },
  );

  test.each(['holdFor', 'releaseAfter', 'retryAfter'])('a negative or NaN %s is refused', (option) => {
    expect(building(() => make(key('x'), { [option]: -1 }))).toThrow(option);
    expect(building(() => make(key('x'), { [option]: NaN }))).toThrow(name);
  });

  test('a read of an unknown key is reported, naming the key', () => {
    const s = stage(make(key('helth')), { health: 1 });
    expect(s.takeErrors()).toMatchObject([{ path: name, message: expect.stringContaining('helth') }]);
  });

  test('a write from a guard is reported, and changes nothing', () => {
    const s = stage(
      make((bb) => (bb.health = 0)),
      { health: 1 },
    );
    expect([s.takeErrors().length, s.bb.get('health')]).toEqual([1, 1]);
  });
});

describe('options', () => {
  test.each([
    ['times', () => js.repeat(child, { name, times: -1 })],
    ['times', () => js.repeat(child, { name, times: 1.5 })],
    ['attempts', () => js.retry(child, { name, attempts: NaN })],
    ['success', () => js.parallel([child], { name, success: 2 })],
    ['success', () => js.parallel([child], { name, success: -1 })],
    ['main', () => js.parallel([child], { name, main: 1 })],
    ['preempt', () => js.selector([child], { name, preempt: 'pause' })],
    ['stopTimeout', () => js.action({ name, stopTimeout: -1 })],
    ['stopTimeout', () => js.lifecycle({ name, stopTimeout: NaN })],
    ['run', () => js.action({ name, run: child })],
    ['memory', () => js.action({ name, memory: {} })],
    ['inti', () => js.action({ name, inti: instant })],
    ['inti', () => js.lifecycle({ name, inti: child })],
  ])('a bad %s is refused, naming it and the node (%#)', (option, make) => {
    expect(building(make)).toThrow(option);
    expect(building(make)).toThrow(name);
  });

  test.each(['action', 'fromStream'])('%s refuses a call without its function', (kind) => {
    expect(building(() => js[kind]())).toThrow(kind);
  });

  test('a preempt function that throws is reported, and leaves no branch half-way', () => {
    const s = stage(
      bt.selector([on('x', leaf('a')), leaf('b')], { name, preempt: throws(new Error('boom')) }),
      { x: false },
    );
    s.bb.set('x', true);
    expect(s.takeErrors()).toMatchObject([{ path: name }]);
    expect(s.outcomes('b')).toEqual(['stopped']);
  });
});
