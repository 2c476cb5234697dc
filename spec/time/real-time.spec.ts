import * as bt from 'rx-behavior-tree';
import { VirtualTimeScheduler, interval, map } from 'rxjs';
import { TestScheduler } from 'rxjs/testing';
import { fails, instant, key, leaf, on, takes, takesFrames } from '../support/leaves.js';
import { emptyStage, stage } from '../support/stage.js';

const live = (root, defaults = {}, options = {}) =>
  stage(root, defaults, { world: { clock: undefined, ...options } });

describe('the real-time clock', () => {
  beforeEach(() => void jest.useFakeTimers());
  afterEach(() => void jest.useRealTimers());

  test('T1: a wait ends by itself, on time', () => {
    const s = live(bt.wait(100));
    jest.advanceTimersByTime(99);
    expect(s.agent.state).toBe('running');
    jest.advanceTimersByTime(1);
    expect([s.agent.outcome, s.world.now]).toEqual(['success', 100]);
  });

  test('T1: a wait begun after a quiet spell counts from that moment', () => {
    const s = live(bt.sequence([bt.waitUntil(key('go')), bt.wait(100)]), { go: false });
    jest.advanceTimersByTime(5000);
    expect(s.world.now).toBe(5000);
    s.bb.set('go', true);
    jest.advanceTimersByTime(100);
    expect(s.times('wait', 'done')).toEqual([5100]);
  });

  test('T1: many agents, timers and frames share one host timer', () => {
    const s = live(leaf('a', { run: () => bt.RUNNING }));
    for (let ms = 500; ms > 0; ms -= 10) s.spawn(bt.defineTree({}, bt.wait(ms)));
    expect(jest.getTimerCount()).toBe(1);
    jest.advanceTimersByTime(250);
    expect(jest.getTimerCount()).toBe(1);
  });

  test('T1: an earlier timer made later still fires on time', () => {
    const sooner = live(bt.wait(1000)).spawn(bt.defineTree({}, bt.wait(10)));
    jest.advanceTimersByTime(10);
    expect(sooner.agent.outcome).toBe('success');
  });

  test.each([
    ['an action with no run', () => bt.action({ init: instant })],
    ['a waitUntil', () => bt.waitUntil(key('x'))],
    ['a sleeping loop', () => bt.forever(on('x', leaf('a')))],
    ['a watching selector', () => bt.selector([on('x', leaf('a')), leaf('idle')])],
    ['an endless wait', () => bt.wait(Infinity)],
  ])('T1: %s holds no host timer', (_, root) => {
    expect([live(root(), { x: false }).agent.state, jest.getTimerCount()]).toEqual(['running', 0]);
  });

  describe.each([
    ['a wait', () => bt.wait(1000)],
    ['a timeout', () => bt.timeout(1000, leaf('a'))],
    ['a retry delay', () => bt.retry(fails('a'), { delay: 1000 })],
    ['frame work', () => bt.action(() => bt.RUNNING)],
    ['a poll', () => bt.waitUntil({ poll: () => false, every: 1000 })],
    ['a holdFor', () => bt.waitUntil(key('x'), { holdFor: 1000 })],
    ['an operator on ctx.scheduler', () => bt.action(takes(1000))],
  ])('%s', (_, root) => {
    test.each(['stop', 'suspend', 'destroy'])('T1: no host timer is left after %s', (command) => {
      const s = live(root(), { x: true });
      expect(jest.getTimerCount()).toBe(1);
      s.agent[command]();
      expect(jest.getTimerCount()).toBe(0);
    });
  });

  test('T1: a stop that finishes takes its deadline with it', () => {
    const s = live(leaf('a', { stop: takes(10) }));
    s.agent.stop();
    jest.advanceTimersByTime(10);
    expect([s.agent.state, jest.getTimerCount()]).toEqual(['done', 0]);
  });

  test('T1: frames come at frameInterval, and only while they are wanted', () => {
    const s = live(leaf('a', { run: takesFrames(3) }), {}, { frameInterval: 50 });
    jest.advanceTimersByTime(150);
    expect([s.times('a', 'done'), jest.getTimerCount()]).toEqual([[150], 0]);
  });

  test('T1: timers between frames make no extra frames', () => {
    const s = live(
      bt.parallel([leaf('a', { run: () => bt.RUNNING }), bt.forever(bt.wait(7))]),
      {},
      { frameInterval: 50 },
    );
    jest.advanceTimersByTime(200);
    expect(s.count('a.run')).toBe(5);
  });

  test('T1: a jump of the wall clock does not move world time', () => {
    const s = live(bt.wait(100));
    jest.advanceTimersByTime(40);
    jest.setSystemTime(Date.now() - 3_600_000);
    jest.advanceTimersByTime(60);
    expect(s.times('wait', 'done')).toEqual([100]);
  });

  test("T1: a wait beyond the host timer's range neither fires early nor spins", () => {
    const long = 2 ** 32;
    const s = live(bt.wait(long));
    jest.advanceTimersToNextTimer();
    expect(s.agent.state).toBe('running');
    expect(s.world.now).toBeGreaterThan(1e6);
    jest.advanceTimersByTime(long);
    expect(s.times('wait', 'done')).toEqual([long]);
  });

  test('T2: fractional waits do not drift', () => {
    const s = live(bt.repeat(bt.wait(2.5), { times: 40 }));
    jest.advanceTimersByTime(101);
    expect(s.times('repeat', 'done')).toEqual([100]);
  });

  test('T1: destroying the world leaves no host timer', () => {
    const s = live(bt.wait(1000));
    interval(10, s.world.scheduler).subscribe();
    s.world.destroy();
    expect(jest.getTimerCount()).toBe(0);
  });

  test('T1: advance is refused, and the error names the manual clock', () => {
    expect(() => live(leaf('a')).advance(10)).toThrow(/manual/);
  });
});

describe('a world on an RxJS scheduler', () => {
  test('T1: timers and frames run on that scheduler', () => {
    const clock = new VirtualTimeScheduler();
    const s = live(
      bt.sequence([bt.wait(100), leaf('a', { run: takesFrames(2) })]),
      {},
      { clock, frameInterval: 20 },
    );
    clock.flush();
    expect([s.times('a', 'done'), clock.now()]).toEqual([[140], 140]);
  });

  test('T1: a long chain of timers does not overflow the stack', () => {
    const clock = new VirtualTimeScheduler();
    const { world } = emptyStage({ clock });
    const agent = world.spawn(bt.defineTree({}, bt.repeat(bt.wait(1), { times: 20_000 })));
    clock.flush();
    expect(agent.outcome).toBe('success');
  });

  test('T1: world time holds still when the scheduler runs backwards', () => {
    const clock = new VirtualTimeScheduler();
    const s = live(bt.wait(100), {}, { clock });
    clock.flush();
    clock.frame = 20;
    expect(s.world.now).toBe(100);
  });

  test('T1: a tree can be checked with marbles', () => {
    const clock = new TestScheduler((actual, expected) => expect(actual).toEqual(expected));
    clock.run(({ expectObservable }) => {
      const states$ = bt
        .run(bt.wait(10), { world: bt.createWorld({ clock }) })
        .pipe(map((event) => event.state));
      expectObservable(states$).toBe('(ir) 6ms (sd|)', {
        i: 'initializing',
        r: 'running',
        s: 'stopping',
        d: 'done',
      });
    });
  });
});
