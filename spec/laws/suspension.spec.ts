import * as bt from 'rx-behavior-tree';
import { NEVER } from 'rxjs';
import { source } from '../support/async.js';
import { fails, instant, key, leaf, pausable, succeeds, takes } from '../support/leaves.js';
import { parents, transparentParents } from '../support/parents.js';
import { stage } from '../support/stage.js';

const restart = (s) => (s.agent.stop(), s.agent.start());

function pause(s, ms = 1000) {
  s.agent.suspend();
  s.advance(ms);
  s.agent.resume();
}

describe('L8. Stop clears, suspend keeps', () => {
  describe.each(parents)('under a %s', (_, wrap) => {
    const steps = () => wrap(bt.sequence([succeeds('first'), leaf('second')]));

    test('L8: after a stop, a sequence begins again', () => {
      const s = stage(steps());
      restart(s);
      expect([s.starts('first'), s.starts('second')]).toEqual([2, 2]);
    });

    test('L8: after a suspension, a sequence goes on where it was', () => {
      const s = stage(steps());
      pause(s);
      expect([s.starts('first'), s.starts('second'), s.state('second')]).toEqual([1, 1, 'running']);
    });
  });

  describe.each([
    ['retry', () => bt.retry(fails('a', 10), { attempts: 3 })],
    ['repeat', () => bt.repeat(succeeds('a', 10), { times: 3 })],
  ])('a %s of three, interrupted after two', (_, loop) => {
    const finished = (s) => s.outcomes('a').filter((outcome) => outcome !== 'stopped').length;

    test('L8: after a stop, it has three fresh rounds', () => {
      const s = stage(loop());
      s.advance(25);
      restart(s);
      s.advance(1000);
      expect(finished(s)).toBe(5);
    });

    test('L8: after a suspension, it has one round left', () => {
      const s = stage(loop());
      s.advance(25);
      pause(s);
      s.advance(1000);
      expect(finished(s)).toBe(3);
    });
  });

  describe.each([
    ['wait', () => bt.wait(100, { name: 't' })],
    ['timeout', () => bt.timeout(100, leaf('a'), { name: 't' })],
    ['retry delay', () => bt.retry(fails('a'), { name: 't', attempts: 2, delay: 100 })],
    ['wait in a run subtree', () => bt.lifecycle({ name: 't', run: bt.wait(100) })],
  ])('a %s of 100, interrupted at 40', (_, timed) => {
    test('L8: after a stop, its timer starts afresh', () => {
      const s = stage(timed());
      s.advance(40);
      restart(s);
      s.advance(1000);
      expect(s.times('t', 'done')).toEqual([40, 140]);
    });

    test('L8: during a suspension, its timer is paused', () => {
      const s = stage(timed());
      s.advance(40);
      pause(s);
      s.advance(30);
      pause(s);
      s.advance(1000);
      expect(s.times('t', 'done')).toEqual([2100]);
    });
  });

  test('L8: memory is kept by a suspension and cleared by a stop', () => {
    const seen: number[] = [];
    const run = (ctx) => (seen.push(++ctx.memory.calls), NEVER);
    const s = stage(leaf('a', { memory: () => ({ calls: 0 }), run }));
    pause(s);
    restart(s);
    expect(seen).toEqual([1, 2, 1]);
  });

  test('L8: a parallel forgets its tally at a stop and keeps it through a suspension', () => {
    const s = stage(bt.parallel([succeeds('a'), bt.wait(100), leaf('c')], { success: 2 }));
    restart(s);
    pause(s);
    expect([s.starts('a'), s.agent.state]).toEqual([2, 'running']);
    s.advance(100);
    expect(s.agent.outcome).toBe('success');
  });

  test('L8: a cooldown outlives its activation', () => {
    const s = stage(bt.cooldown(100, succeeds('a')));
    s.agent.start();
    expect([s.starts('a'), s.agent.outcome]).toEqual([1, 'failure']);
  });

  test.each([
    ['when', (guard) => bt.when(guard, leaf('a'))],
    ['waitUntil', (guard) => bt.waitUntil((bb) => !guard(bb))],
    ['selector', (guard) => bt.selector([bt.condition((bb) => !guard(bb)), leaf('a')])],
    ['sleeping loop', (guard) => bt.retry(bt.condition((bb) => !guard(bb)))],
    ['polled when', (guard) => bt.when({ poll: guard }, leaf('a'))],
  ])('L8: the guard of a suspended %s is unread until it resumes', (_, build) => {
    const guard = jest.fn(key('x'));
    const s = stage(build(guard), { x: true });
    s.agent.suspend();
    guard.mockClear();
    s.bb.set('x', false);
    s.frames(3);
    expect(guard).not.toHaveBeenCalled();
    expect(s.agent.state).toBe('suspended');
    s.agent.resume();
    s.frames();
    expect(s.agent.state).toBe('done');
  });

  test('L8: run work is cancelled, and called again on resume with ctx.resumed', () => {
    const work = source();
    const resumed: boolean[] = [];
    const s = stage(pausable('a', { run: (ctx) => (resumed.push(ctx.resumed), work.$) }));
    pause(s);
    expect([work.opened, work.open]).toEqual([2, 1]);
    restart(s);
    expect(resumed).toEqual([false, true, false]);
  });

  test('L8: a run subtree is suspended and resumed in place', () => {
    const s = stage(
      bt.lifecycle({ run: pausable('a'), suspend: succeeds('leave'), resume: succeeds('back') }),
    );
    s.clear();
    pause(s);
    expect(s.states('a')).toEqual(['suspending', 'suspended', 'resuming', 'running']);
    expect(s.calls.filter((call) => !/init|stop/.test(call))).toEqual([
      'a.suspend',
      'leave.run',
      'back.run',
      'a.resume',
      'a.run',
    ]);
  });

  test('L8: a child that finishes while its parent is suspending is acted on after resume', () => {
    const s = stage(bt.sequence([leaf('a', { run: () => true, stop: takes(100) }), leaf('b')]));
    s.agent.suspend();
    s.advance(500);
    expect([s.outcomes('a'), s.agent.state, s.starts('b')]).toEqual([['success'], 'suspended', 0]);
    s.agent.resume();
    expect([s.starts('a'), s.state('b')]).toEqual([1, 'running']);
  });

  test.each(transparentParents)('L8: a %s does not lose a result that a suspension overtook', (_, wrap) => {
    const s = stage(wrap(leaf('a', { run: () => true, stop: takes(100) })));
    pause(s);
    expect([s.starts('a'), s.agent.outcome]).toEqual([1, 'success']);
  });
});

describe('L9. Suspend falls back on stop', () => {
  test('L9: with neither hook, a node is suspended by its stop work and resumed by its init work', () => {
    const s = stage(leaf('a', { init: takes(10), stop: takes(20) }));
    s.advance(10);
    s.clear();
    pause(s, 100);
    s.advance(10);
    expect(s.calls).toEqual(['a.stop', 'a.init', 'a.run']);
    expect(s.events.map(({ state, time }) => [state, time])).toEqual([
      ['suspending', 10],
      ['suspended', 30],
      ['resuming', 110],
      ['running', 120],
    ]);
  });

  test('L9: the stop work is told that it is a suspension', () => {
    const told = jest.fn();
    stage(leaf('a', { stop: (ctx) => void told(ctx.from, ctx.reason) })).agent.suspend();
    expect(told.mock.calls).toEqual([['running', 'suspended']]);
  });

  test.each(['suspend', 'resume'])('L9: a node with only %s does not fall back', (phase) => {
    const s = stage(leaf('a', { [phase]: instant }));
    s.clear();
    pause(s);
    expect(s.calls).toEqual([`a.${phase}`, 'a.run']);
  });

  test('L9: a node whose init has not finished falls back, whatever hooks it has', () => {
    const s = stage(pausable('a', { init: takes(100) }));
    pause(s);
    s.advance(100);
    expect(s.calls).toEqual(['a.init', 'a.stop', 'a.init', 'a.run']);
  });

  test('L9: a drinker stands up when called away, sits down again, and finishes his drink', () => {
    const s = stage(
      bt.lifecycle({ init: succeeds('sit'), run: bt.wait(100, { name: 'drink' }), stop: succeeds('stand') }),
    );
    s.advance(40);
    pause(s);
    s.advance(60);
    expect(s.times('sit', 'done')).toEqual([0, 1040]);
    expect(s.times('stand', 'done')).toEqual([40, 1100]);
    expect([s.starts('drink'), s.agent.outcome]).toEqual([1, 'success']);
  });

  test.each(['stop', 'destroy'])('L9: a %s while suspended this way does not run stop again', (command) => {
    const s = stage(leaf('a'));
    s.agent.suspend();
    s.agent[command]();
    expect([s.count('a.stop'), s.outcomes('a')]).toEqual([1, ['stopped']]);
  });

  test('L9: a stop during the fallback stop work does not run it again', () => {
    const s = stage(leaf('a', { stop: takes(100) }));
    s.agent.suspend();
    s.agent.stop();
    s.advance(100);
    expect([s.count('a.stop'), s.outcomes('a')]).toEqual([1, ['stopped']]);
  });

  test('L9: a stop subtree does not run again either', () => {
    const s = stage(bt.lifecycle({ run: pausable('a'), stop: succeeds('stand') }));
    s.agent.suspend();
    s.agent.stop();
    expect([s.starts('stand'), s.count('a.stop')]).toEqual([1, 1]);
  });

  test('L9: the init that resumes a node is owed a stop, even when cut short', () => {
    const s = stage(leaf('a', { init: takes(100) }));
    s.advance(100);
    pause(s);
    s.agent.stop();
    expect(s.calls).toEqual(['a.init', 'a.run', 'a.stop', 'a.init', 'a.stop']);
  });

  test('L9: an init that fails on resume fails the node', () => {
    const s = stage(leaf('a', { init: (ctx) => !ctx.resumed }));
    pause(s);
    expect([s.agent.outcome, s.count('a.stop')]).toEqual(['failure', 2]);
  });
});
