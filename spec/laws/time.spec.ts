import * as bt from 'rx-behavior-tree';
import { NEVER } from 'rxjs';
import { flush, source } from '../support/async.js';
import { fails, key, leaf, on, pausable, succeeds, takes } from '../support/leaves.js';
import { parents } from '../support/parents.js';
import { emptyStage, line, stage } from '../support/stage.js';

describe('T1. One clock per world', () => {
  test('T1: a manual world moves only when it is advanced, and holds no host timer', () => {
    jest.useFakeTimers();
    const s = stage(bt.parallel([bt.wait(100), leaf('a', { run: () => bt.RUNNING })]));
    const timers = jest.getTimerCount();
    jest.advanceTimersByTime(1000);
    jest.useRealTimers();
    expect([timers, s.world.now, s.count('a.run'), s.state('wait')]).toEqual([0, 0, 1, 'running']);
  });

  test('T1: each world has its own time', () => {
    const [one, other] = [stage(bt.wait(100)), stage(bt.wait(100))];
    one.advance(100);
    expect([one.agent.state, other.agent.state, other.world.now]).toEqual(['done', 'running', 0]);
  });

  test.each([-1, NaN, Infinity, '16', undefined])(
    'T1: advance(%p) is refused, so world time never decreases',
    (dt) => {
      const s = emptyStage();
      s.advance(50);
      expect(() => s.advance(dt as number)).toThrow(/advance/);
      expect(s.world.now).toBe(50);
    },
  );
});

describe('T2. Order', () => {
  test('T2: timers fire by due time and then by creation, each at its own due time', () => {
    const { world, advance } = emptyStage();
    const fired: string[] = [];
    const note = bt.action((ctx) => void fired.push(`${ctx.agentId}@${ctx.now}`));
    for (const [id, ms] of Object.entries({ a: 30, b: 10, c: 30, d: 20, e: 10, f: 30 })) {
      world.spawn(bt.defineTree({}, bt.sequence([bt.wait(ms), note])), { id });
    }
    advance(100);
    expect(fired).toEqual(['b@10', 'e@10', 'd@20', 'a@30', 'c@30', 'f@30']);
    expect(world.now).toBe(100);
  });

  test('T2: a one-hour wait ends at once under a manual clock', () => {
    const s = stage(bt.wait(3_600_000));
    s.advance(3_600_000);
    expect(s.agent.outcome).toBe('success');
  });

  test.each([
    ['forever', () => bt.forever(bt.wait(100))],
    ['repeat', () => bt.repeat(bt.wait(100))],
    ['retry', () => bt.retry(bt.invert(bt.wait(100)))],
  ])('T2: a %s over a wait of 100 makes ten rounds in advance(1000)', (_, loop) => {
    const s = stage(loop());
    s.advance(1000);
    expect(s.outcomes('wait')).toHaveLength(10);
  });

  test('T2: chained waits do not drift with the frame length', () => {
    const s = stage(bt.forever(bt.wait(100)));
    for (let i = 0; i < 20; i++) s.advance(17);
    expect(s.times('wait', 'done')).toEqual([100, 200, 300]);
  });

  test('T2: one frame follows the timers, however long the step', () => {
    const s = stage(bt.parallel([leaf('a', { run: () => bt.RUNNING }), succeeds('b', 1000)]));
    s.clear();
    s.advance(1000);
    expect(s.calls).toEqual(['b.stop', 'a.run']);
  });

  test('T2: work that a timer starts waits for the next advance', () => {
    const s = stage(bt.sequence([bt.wait(5), leaf('a', { run: () => bt.RUNNING })]));
    s.advance(10);
    expect(s.count('a.run')).toBe(1);
    s.advance(10);
    expect(s.count('a.run')).toBe(2);
  });

  test('T2: work that a timer restarts does not get the frame of its earlier activation', () => {
    const s = stage(bt.forever(bt.timeout(5, leaf('a', { run: () => bt.RUNNING }))));
    s.advance(8);
    expect([s.starts('a'), s.count('a.run')]).toEqual([2, 2]);
  });

  test("T2: dt is the time since that work's previous call, and 0 on its first", () => {
    const dts: number[] = [];
    const note = (ctx) => (dts.push(ctx.dt), bt.RUNNING);
    const s = stage(bt.sequence([bt.wait(5), leaf('a', { run: note, stop: note })]));
    for (const dt of [10, 10, 0, 7]) s.advance(dt);
    expect(dts.splice(0)).toEqual([0, 15, 0, 7]);
    s.agent.stop();
    s.advance(3);
    expect(dts).toEqual([0, 3]);
  });

  test('T2: dt leaves out the time spent suspended', () => {
    const dts: number[] = [];
    const s = stage(pausable('a', { run: (ctx) => (dts.push(ctx.dt), bt.RUNNING) }));
    s.agent.suspend();
    s.advance(1000);
    s.agent.resume();
    s.frames();
    expect(dts).toEqual([0, 0, 10]);
  });
});

describe('T3. Loops yield', () => {
  describe.each([
    ['forever', bt.forever, true],
    ['repeat', bt.repeat, true],
    ['retry', bt.retry, false],
  ] as [string, (child) => bt.Node<any>, boolean][])('an endless %s', (_, loop, result) => {
    test('T3: a round that ended at once waits for the next frame', () => {
      const s = stage(loop(leaf('a', { run: () => result })));
      s.frames(3);
      expect(s.times('a', 'done')).toEqual([0, 10, 20, 30]);
    });

    test('T3: a round that an outside input ended is followed at once', () => {
      const work = source();
      const s = stage(loop(leaf('a', { run: () => work.$ })));
      work.next(result ? bt.SUCCESS : bt.FAILURE);
      expect(s.starts('a')).toBe(2);
    });

    test('T3: after 100 asynchronous rounds it waits for a frame', async () => {
      let rounds = 0;
      const s = stage(loop(leaf('a', { run: () => (++rounds < 5000 ? Promise.resolve(result) : NEVER) })));
      await flush();
      expect(rounds).toBe(100);
      s.frames();
      await flush();
      expect(rounds).toBe(200);
    });

    test.each([
      ['wait(0)', () => bt.wait(0)],
      ['a timer of 0', () => bt.action(takes(0))],
    ])('T3: rounds of %s cannot starve the host', (_, zero) => {
      let rounds = 0;
      const count = bt.action(() => (++rounds < 5000 ? result : NEVER));
      stage(loop(bt.sequence([zero(), count]))).frames(3);
      expect(rounds).toBeGreaterThan(0);
      expect(rounds).toBeLessThan(500);
    });
  });

  test.each([
    ['forever', bt.forever],
    ['retry', bt.retry],
  ] as [string, (child) => bt.Node<any>][])(
    'T3: a %s sleeps at no cost while its child is not ready',
    (_, loop) => {
      const guard = jest.fn(key('x'));
      const s = stage(loop(bt.when(guard, leaf('a'))), { x: false }, { world: { audit: false } });
      guard.mockClear();
      s.frames(10);
      expect([guard.mock.calls.length, s.starts('when'), s.agent.state]).toEqual([0, 0, 'running']);
      s.bb.set('x', true);
      expect(s.state('a')).toBe('running');
    },
  );

  test('T3: an unlimited retry of a false condition returns, and succeeds once the key changes', () => {
    const s = stage(bt.retry(bt.condition(key('x'))), { x: false });
    expect(s.agent.state).toBe('running');
    s.bb.set('x', true);
    expect(s.agent.outcome).toBe('success');
  });

  test('T3: a repeat fails when its child is not ready', () => {
    expect(stage(bt.repeat(on('x', leaf('a'))), { x: false }).agent.outcome).toBe('failure');
  });

  test.each([
    ['repeat', () => bt.repeat(succeeds('a'), { times: 500 }), 'success'],
    ['retry', () => bt.retry(fails('a'), { attempts: 500 }), 'failure'],
  ])('T3: a counted %s runs straight through', (_, loop, outcome) => {
    const s = stage(loop());
    expect([s.starts('a'), s.agent.outcome]).toEqual([500, outcome]);
  });
});

describe('T4. Determinism', () => {
  const restless = bt.defineTree(
    {},
    bt.forever(bt.sequence([bt.wait([10, 90]), bt.action((ctx) => ctx.random() < 0.5)])),
  );

  function play(seed, id, company: string[] = []) {
    const { spawn, advance } = emptyStage({ seed });
    for (const other of company) spawn(restless, { id: other });
    const { events } = spawn(restless, { id });
    advance(1000);
    return events.map((event) => `${line(event)} ${event.time}`);
  }

  test('T4: the same tree, seed and inputs give the same events', () => {
    expect(play(7, 'ann')).toEqual(play(7, 'ann'));
  });

  test('T4: another seed or another id gives another stream', () => {
    expect(play(8, 'ann')).not.toEqual(play(7, 'ann'));
    expect(play(7, 'bob')).not.toEqual(play(7, 'ann'));
  });

  test("T4: other agents take nothing from an agent's stream", () => {
    expect(play(7, 'ann', ['bob', 'cy'])).toEqual(play(7, 'ann'));
  });

  test('T4: the first draws of agents with similar ids cover the range from 0 up to 1', () => {
    const { world } = emptyStage({ seed: 1 });
    const tenths = new Set<number>();
    const tree = bt.defineTree(
      {},
      bt.action((ctx) => void tenths.add(Math.floor(ctx.random() * 10))),
    );
    for (let i = 0; i < 200; i++) world.spawn(tree, { id: `guard${i}` });
    expect([...tenths].sort()).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
  });

  test('T4: agents that share a tree have their own cooldowns', () => {
    const { spawn, advance } = emptyStage();
    const tree = bt.defineTree({}, bt.forever(bt.cooldown(100, succeeds('a', 10))));
    const first = spawn(tree);
    advance(50);
    const second = spawn(tree);
    advance(150);
    expect([first.times('a', 'running'), second.times('a', 'running')]).toEqual([
      [0, 110],
      [50, 160],
    ]);
  });

  test.each(parents)('T4: agents that share a %s share no position, memory or value', (_, wrap) => {
    const { spawn } = emptyStage();
    const count = leaf('a', { memory: () => ({ n: 0 }), run: (ctx) => ++ctx.memory.n === 1 });
    const tree = bt.defineTree({ go: false }, wrap(bt.sequence([count, bt.waitUntil(key('go')), leaf('b')])));
    const [first, second] = [spawn(tree), spawn(tree)];
    first.bb.set('go', true);
    expect([first.state('b'), second.state('b'), second.outcomes('a')]).toEqual([
      'running',
      'none',
      ['success'],
    ]);
  });
});
