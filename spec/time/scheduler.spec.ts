import * as bt from 'rx-behavior-tree';
import {
  NEVER,
  concat,
  debounceTime,
  delay,
  from,
  interval,
  map,
  observeOn,
  of,
  take,
  throwError,
  timeout,
  timer,
} from 'rxjs';
import { collect, source } from '../support/async.js';
import { key, leaf, succeeds, throws } from '../support/leaves.js';
import { emptyStage, stage } from '../support/stage.js';

describe('world.scheduler', () => {
  test('T1: its now is world time', () => {
    const { world, advance } = emptyStage();
    advance(42);
    expect(world.scheduler.now()).toBe(42);
  });

  test.each([
    ['timer', (scheduler) => timer(30, scheduler), [30]],
    ['interval', (scheduler) => interval(30, scheduler), [30, 60, 90]],
    ['delay', (scheduler) => of(1).pipe(delay(25, scheduler)), [25]],
    [
      'debounceTime',
      (scheduler) => concat(interval(10, scheduler).pipe(take(3)), NEVER).pipe(debounceTime(15, scheduler)),
      [45],
    ],
    ['timeout', (scheduler) => NEVER.pipe(timeout({ first: 40, with: () => of(1), scheduler })), [40]],
    ['observeOn', (scheduler) => of(1, 2).pipe(observeOn(scheduler)), [0, 0]],
  ])('T1: %s runs on world time', (_, build, times) => {
    const { world, advance } = emptyStage();
    const seen = collect(build(world.scheduler).pipe(map(() => world.now)));
    advance(100);
    expect(seen.values).toEqual(times);
  });

  test('unsubscribing cancels what was scheduled, after any number of rounds', () => {
    const { world, advance } = emptyStage();
    const seen = collect(interval(1, world.scheduler));
    advance(20_000);
    seen.subscription.unsubscribe();
    advance(10);
    expect(seen.values).toHaveLength(20_000);
  });

  test("T2: its work shares one order with the tree's timers", () => {
    const s = stage(succeeds('a', 20));
    s.clear();
    for (const ms of [20, 10]) s.world.scheduler.schedule(() => void s.calls.push(`work@${ms}`), ms);
    s.advance(20);
    expect(s.calls).toEqual(['work@10', 'a.stop', 'work@20']);
  });

  test('a write from scheduled work is acted on at that time', () => {
    const s = stage(bt.waitUntil(key('x')), { x: 0 });
    s.bb.connect('x', interval(30, s.world.scheduler));
    s.advance(100);
    expect(s.times('waitUntil', 'done')).toEqual([60]);
  });

  test('work that throws is reported, and later timers still fire', () => {
    const s = stage(bt.wait(20));
    const boom = new Error('boom');
    s.world.scheduler.schedule(throws(boom), 10);
    s.advance(20);
    expect(s.takeErrors()).toMatchObject([{ cause: boom }]);
    expect(s.agent.outcome).toBe('success');
  });
});

describe('drive', () => {
  test('T1: each delta advances the world by one frame, until unsubscribed', () => {
    const s = stage(leaf('a', { run: () => bt.RUNNING }));
    const loop = source<number>();
    const subscription = s.world.drive(loop.$);
    loop.next(16);
    loop.next(17);
    subscription.unsubscribe();
    loop.next(16);
    expect([s.world.now, s.count('a.run'), loop.open]).toEqual([33, 3, 0]);
  });

  test('destroying the world lets the loop go', () => {
    const { world } = emptyStage();
    const loop = source<number>();
    world.drive(loop.$);
    world.destroy();
    expect(loop.open).toBe(0);
  });

  test('a loop that errors is reported, and the world stays usable', () => {
    const s = stage(bt.wait(10));
    const boom = new Error('boom');
    s.world.drive(throwError(() => boom));
    s.advance(10);
    expect(s.takeErrors()).toMatchObject([{ cause: boom }]);
    expect(s.agent.outcome).toBe('success');
  });
});

describe('deltas', () => {
  const frames = (...times: number[]) => from(times.map((elapsed) => ({ elapsed })));

  test('it turns elapsed times into steps', () => {
    expect(collect(frames(0, 16, 33, 50).pipe(bt.deltas())).values.slice(-3)).toEqual([16, 17, 17]);
  });

  test('a stall is capped at max, and not made up for later', () => {
    expect(collect(frames(0, 16, 5000, 5016).pipe(bt.deltas({ max: 50 }))).values.slice(-3)).toEqual([
      16, 50, 16,
    ]);
  });

  test('each subscription counts from its own start', () => {
    const deltas$ = frames(0, 16, 32).pipe(bt.deltas());
    expect(collect(deltas$).values).toEqual(collect(deltas$).values);
  });

  test('its steps drive a world, even if the source runs backwards', () => {
    const { world } = emptyStage();
    world.drive(frames(0, 16, 15, 40).pipe(bt.deltas()));
    expect(world.now).toBeGreaterThanOrEqual(40);
  });

  test.each([-1, NaN])('a max of %p is refused', (max) => {
    expect(() => bt.deltas({ max })).toThrow(/max/);
  });
});
