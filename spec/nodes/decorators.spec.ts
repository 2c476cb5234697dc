import * as bt from 'rx-behavior-tree';
import { endless, fails, key, leaf, on, succeeds, takes } from '../support/leaves.js';
import { transparentParents } from '../support/parents.js';
import { stage } from '../support/stage.js';

const inTurn = (...results: boolean[]) => leaf('a', { run: (ctx) => takes(10, results.shift())(ctx) });

describe.each(transparentParents)('a %s', (_, wrap) => {
  test('ends as its child does', () => {
    expect(stage(wrap(succeeds('a'))).agent.outcome).toBe('success');
    expect(stage(wrap(fails('a'))).agent.outcome).toBe('failure');
  });
});

describe('when', () => {
  test('it fails without starting its child when its guard is falsy', () => {
    const s = stage(on('x', leaf('a')), { x: false });
    expect([s.calls, s.agent.outcome]).toEqual([[], 'failure']);
  });
});

describe('invert', () => {
  test('it swaps success and failure, and leaves stopped alone', () => {
    const agents = [succeeds('a'), fails('a'), leaf('a')].map((child) => stage(bt.invert(child)).agent);
    agents[2].stop();
    expect(agents.map((agent) => agent.outcome)).toEqual(['failure', 'success', 'stopped']);
  });
});

describe('loops', () => {
  test.each([
    ['forever goes on after any outcome', () => bt.forever(inTurn(true, false, true)), 10, undefined],
    ['repeat goes on until a failure', () => bt.repeat(inTurn(true, true, false)), 3, 'failure'],
    ['repeat succeeds after its times', () => bt.repeat(inTurn(true, true), { times: 2 }), 2, 'success'],
    ['a failure ends a counted repeat early', () => bt.repeat(inTurn(false), { times: 5 }), 1, 'failure'],
    ['repeat with times: 0 runs nothing', () => bt.repeat(inTurn(), { times: 0 }), 0, 'success'],
    ['retry goes on until a success', () => bt.retry(inTurn(false, false, true)), 3, 'success'],
    ['retry fails after its attempts', () => bt.retry(inTurn(false, false), { attempts: 2 }), 2, 'failure'],
  ])('%s', (_, loop, rounds, outcome) => {
    const s = stage(loop());
    s.advance(100);
    expect([s.outcomes('a').length, s.agent.outcome]).toEqual([rounds, outcome]);
  });

  test("the next round waits for the last one's slow stop", () => {
    const s = stage(bt.forever(leaf('a', { run: () => true, stop: takes(40) })));
    s.advance(100);
    expect(s.times('a', 'initializing')).toEqual([0, 40, 80]);
  });

  test('forever inside a selector never gives way to a lower branch', () => {
    const s = stage(bt.selector([bt.forever(on('x', leaf('a'))), leaf('idle')]), { x: true });
    s.bb.set('x', false);
    s.frames(3);
    expect([s.state('forever'), s.starts('idle')]).toEqual(['running', 0]);
  });

  test('a counted retry of a false condition fails at once', () => {
    expect(stage(bt.retry(bt.condition(key('x')), { attempts: 3 }), { x: false }).agent.outcome).toBe(
      'failure',
    );
  });

  test.each([100, [100, 100] as const, key('ms')])(
    'a retry delay of %p lies between attempts only',
    (delay) => {
      const s = stage(bt.retry(fails('a', 10), { attempts: 3, delay }), { ms: 100 });
      s.advance(1000);
      expect([s.times('a', 'initializing'), s.times('retry', 'done')]).toEqual([[0, 110, 220], [230]]);
    },
  );

  test('a guard that flickers does not cut a retry delay short', () => {
    const s = stage(bt.retry(on('x', fails('a')), { delay: 100 }), { x: true });
    s.bb.set('x', false);
    s.bb.set('x', true);
    s.advance(150);
    expect(s.times('a', 'initializing')).toEqual([0, 100]);
  });
});

describe('timeout', () => {
  test.each([100, [100, 100] as const, key('ms')])(
    'after %p it stops its child gracefully, and fails',
    (duration) => {
      const s = stage(bt.timeout(duration, leaf('a', { stop: takes(20) })), { ms: 100 });
      s.advance(1000);
      expect([s.outcomes('a'), s.times('timeout', 'done'), s.agent.outcome]).toEqual([
        ['stopped'],
        [120],
        'failure',
      ]);
    },
  );

  test("the child's init counts against it", () => {
    const s = stage(bt.timeout(100, leaf('a', { init: endless })));
    s.advance(100);
    expect([s.calls, s.agent.outcome]).toEqual([['a.init', 'a.stop'], 'failure']);
  });

  test('the timer of an earlier activation never ends a later one', () => {
    const s = stage(bt.repeat(bt.timeout(100, bt.wait(60)), { times: 3 }));
    s.advance(1000);
    expect(s.agent.outcome).toBe('success');
  });
});

describe('cooldown', () => {
  test.each([
    ['success', takes(10)],
    ['failure', takes(10, bt.FAILURE)],
    ['stopped', endless],
  ])('it counts from the moment its child is done with %s', (outcome, run) => {
    const s = stage(bt.cooldown(100, leaf('a', { run, stop: takes(20) })));
    s.advance(10);
    s.agent.stop();
    s.advance(119);
    s.agent.start();
    expect([s.outcomes('a'), s.starts('a'), s.agent.outcome]).toEqual([[outcome], 1, 'failure']);
    s.advance(1);
    s.agent.start();
    expect(s.starts('a')).toBe(2);
  });

  test('its duration may come from the blackboard', () => {
    const s = stage(bt.forever(bt.cooldown(key('ms'), succeeds('a', 10))), { ms: 40 });
    s.advance(120);
    expect(s.times('a', 'initializing')).toEqual([0, 50, 100]);
  });

  test('its end lets a branch that was stopped pre-empt again', () => {
    const s = stage(bt.selector([on('x', leaf('top')), bt.cooldown(100, leaf('a')), leaf('idle')]), {
      x: false,
    });
    s.bb.set('x', true);
    s.bb.set('x', false);
    s.advance(500);
    expect([s.times('a', 'initializing'), s.times('idle', 'done')]).toEqual([[0, 100], [100]]);
  });

  test('a suspension does not start it', () => {
    const s = stage(
      bt.selector([on('x', leaf('top')), bt.cooldown(100, leaf('a'))], { preempt: 'suspend' }),
      { x: false },
    );
    s.bb.set('x', true);
    s.bb.set('x', false);
    expect(s.state('a')).toBe('running');
  });

  test('one cooldown used in two places keeps two clocks', () => {
    const shot = bt.cooldown(100, succeeds('a'));
    expect(stage(bt.sequence([shot, shot])).agent.outcome).toBe('success');
  });
});
