import * as bt from 'rx-behavior-tree';
import { NEVER, finalize } from 'rxjs';
import { deferred, flush, source } from '../support/async.js';
import { endless, leaf, on, pausable, succeeds, takes, throws } from '../support/leaves.js';
import { parents } from '../support/parents.js';
import { stage } from '../support/stage.js';

describe('L5. Init and stop come in pairs', () => {
  const endings: [string, () => bt.Work][] = [
    ['is pre-empted', endless],
    ['succeeds', () => true],
    ['fails', () => false],
    ['throws', throws(new Error('fuse'))],
  ];
  const lights = {
    hooks: (run, on, off) => leaf('lights', { init: on, run, stop: off }),
    subtrees: (run, on, off) =>
      bt.lifecycle({ init: bt.action(on), run: bt.action(run), stop: bt.action(off) }),
  };

  describe.each(Object.entries(lights))('with %s', (_, build) => {
    test.each(endings)('L5: the lights go off exactly once when the body %s', (ending, run) => {
      const log: string[] = [];
      const body = build(
        run,
        () => void log.push('on'),
        () => void log.push('off'),
      );
      const s = stage(bt.selector([on('alarm', leaf('flee')), body]), { alarm: false });
      s.bb.set('alarm', true);
      s.agent.destroy();
      expect(log).toEqual(['on', 'off']);
      expect(s.takeErrors()).toHaveLength(ending === 'throws' ? 1 : 0);
    });
  });

  test('L5: a node stopped while its init awaits an answer runs stop, and never run', async () => {
    const answer = deferred();
    const s = stage(leaf('a', { init: () => answer.promise }));
    s.agent.stop();
    answer.resolve();
    await flush();
    expect(s.calls).toEqual(['a.init', 'a.stop']);
  });

  test('L5: a node that never began is not stopped', () => {
    const s = stage(bt.sequence([leaf('a'), leaf('b')]));
    s.agent.stop();
    expect(s.calls).toEqual(['a.init', 'a.run', 'a.stop']);
  });

  test.each([
    ['initializing', 'failure', { init: () => false }, []],
    ['initializing', 'stopped', { init: endless }, ['stop']],
    ['running', 'success', { run: () => true }, []],
    ['running', 'failure', { run: () => false }, []],
    ['running', 'stopped', {}, ['stop']],
    ['suspended', 'stopped', {}, ['suspend', 'stop']],
    ['resuming', 'stopped', { resume: endless }, ['suspend', 'resume', 'stop']],
    ['resuming', 'failure', { resume: () => false }, ['suspend', 'resume']],
  ])('L5: stop runs once, told that it comes from %s with %s', (from, reason, script, commands) => {
    const told = jest.fn();
    const s = stage(pausable('a', { ...script, stop: (ctx) => void told(ctx.from, ctx.reason) }));
    for (const command of commands) s.agent[command]();
    expect(told.mock.calls).toEqual([[from, reason]]);
  });

  test('L5: cut work is torn down before stop work begins', () => {
    const run = (ctx) => NEVER.pipe(finalize(() => ctx.self.calls.push('teardown')));
    const s = stage(leaf('a', { run }));
    s.agent.stop();
    expect(s.calls.slice(2)).toEqual(['teardown', 'a.stop']);
  });

  test.each([
    ['init', []],
    ['run', []],
    ['resume', ['suspend', 'resume']],
  ])('L5: a cut %s subtree stops gracefully before the stop subtree begins', (phase, commands) => {
    const s = stage(bt.lifecycle({ [phase]: leaf('cut', { stop: takes(100) }), stop: succeeds('tidy') }));
    for (const command of [...commands, 'stop']) s.agent[command]();
    s.advance(100);
    expect(s.outcomes('cut')).toEqual(['stopped']);
    expect(s.times('tidy', 'initializing')).toEqual([100]);
    expect(s.agent.outcome).toBe('stopped');
  });
});

describe('L6. Clean-up is never interrupted', () => {
  test.each(['stop', 'suspend', 'resume'])('L6: a %s during stop work leaves that work alone', (request) => {
    const s = stage(pausable('a', { run: () => true, stop: takes(100) }));
    s.advance(50);
    s.agent[request]();
    s.advance(50);
    expect(s.times('a', 'done')).toEqual([100]);
    expect(s.calls).toEqual(['a.init', 'a.run', 'a.stop']);
  });

  test.each([
    ['stop', ['a suspended', 'a stopping', 'a done(stopped)']],
    ['resume', ['a suspended', 'a resuming', 'a running']],
    ['suspend', ['a suspended']],
  ])('L6: a %s during suspend work waits for that work', (request, then) => {
    const s = stage(pausable('a', { suspend: takes(100) }));
    s.agent.suspend();
    s.clear();
    s.agent[request]();
    s.advance(99);
    expect(s.trace()).toEqual([]);
    s.advance(1);
    expect(s.trace()).toEqual(then);
  });

  test.each(parents)('L6: a %s stopped while suspending lets its child finish suspending', (_, wrap) => {
    const s = stage(wrap(pausable('a', { suspend: takes(100) })));
    s.agent.suspend();
    s.agent.stop();
    s.advance(100);
    expect(s.times('a', 'suspended')).toEqual([100]);
    expect(s.states('parent').slice(2)).toEqual(['suspending', 'suspended', 'stopping', 'done']);
  });

  test('L6: a stop subtree is not suspended with its ancestors', () => {
    const s = stage(
      bt.sequence([bt.lifecycle({ run: succeeds('a'), stop: succeeds('tidy', 100) }), leaf('b')]),
    );
    s.agent.suspend();
    s.advance(100);
    expect(s.states('tidy')).toEqual(['initializing', 'running', 'stopping', 'done']);
    expect(s.agent.state).toBe('suspended');
  });

  test.each([
    ['30 s by default', 30_000, undefined, undefined],
    ["the world's stopTimeout", 500, 500, undefined],
    ["the node's own stopTimeout", 800, 500, 800],
  ])('L6: the deadline is %s', (_, deadline, ofWorld, ofNode) => {
    const s = stage(
      leaf('a', { stop: endless, stopTimeout: ofNode }),
      {},
      { world: { stopTimeout: ofWorld } },
    );
    s.advance(7);
    s.agent.stop();
    s.advance(60_000);
    expect(s.times('a', 'done')).toEqual([7 + deadline]);
    expect(s.takeErrors()).toMatchObject([{ agentId: s.agent.id, path: 'a' }]);
  });

  test('L6: each piece of clean-up has a deadline of its own', () => {
    const inner = leaf('a', { stop: takes(80) });
    const s = stage(
      bt.lifecycle({ name: 'p', run: inner, stop: succeeds('tidy', 80) }),
      {},
      { world: { stopTimeout: 100 } },
    );
    s.agent.stop();
    s.advance(1000);
    expect([s.times('p', 'done'), s.outcomes('tidy')]).toEqual([[160], ['success']]);
  });

  test('L6: a missed deadline cancels the work, and the tree carries on', () => {
    const work = source();
    let signal;
    const stop = (ctx) => ((signal = ctx.signal), work.$);
    const s = stage(bt.sequence([leaf('a', { run: () => true, stop, stopTimeout: 100 }), leaf('b')]));
    s.advance(100);
    expect([work.open, signal.aborted]).toEqual([0, true]);
    expect([s.outcomes('a'), s.state('b')]).toEqual([['success'], 'running']);
    expect(s.takeErrors()).toHaveLength(1);
  });

  test('L6: a missed deadline ends a stop subtree without waiting for its stops', () => {
    const s = stage(bt.lifecycle({ name: 'p', stopTimeout: 100, stop: leaf('tidy', { stop: takes(50) }) }));
    s.agent.stop();
    s.advance(100);
    expect(s.trace().slice(-2)).toEqual(['tidy done(stopped)', 'p done(stopped)']);
    expect(s.count('tidy.stop')).toBe(1);
    expect(s.takeErrors()).toMatchObject([{ path: 'p' }]);
  });

  test('L6: suspend work that misses its deadline lets the hand-over go on', () => {
    const stuck = pausable('a', { suspend: endless, stopTimeout: 100 });
    const s = stage(bt.selector([on('alarm', leaf('flee')), stuck], { preempt: 'suspend' }), {
      alarm: false,
    });
    s.bb.set('alarm', true);
    s.advance(100);
    expect(s.times('flee', 'running')).toEqual([100]);
    expect(s.takeErrors()).toHaveLength(1);
  });

  test.each(parents)('L6: destroy calls the stop owed under a %s once, and does not wait', (_, wrap) => {
    const s = stage(wrap(leaf('a', { stop: () => bt.RUNNING })));
    s.clear();
    s.agent.destroy();
    expect(s.trace()).toEqual(['parent stopping', 'a stopping', 'a done(stopped)', 'parent done(stopped)']);
    s.advance(60_000);
    expect(s.calls).toEqual(['a.stop']);
  });

  test('L6: destroy cancels stop work that has begun, and does not call it again', () => {
    const work = source();
    const s = stage(leaf('a', { stop: () => work.$ }));
    s.agent.stop();
    s.agent.destroy();
    expect([work.open, s.count('a.stop'), s.outcomes('a')]).toEqual([0, 1, ['stopped']]);
  });

  test('L6: destroy takes a suspending node straight to stopping', () => {
    const s = stage(pausable('a', { suspend: endless }));
    s.agent.suspend();
    s.agent.destroy();
    expect(s.states('a').slice(2)).toEqual(['suspending', 'stopping', 'done']);
    expect(s.count('a.stop')).toBe(1);
  });

  test('L6: destroy reaches suspended branches too', () => {
    const s = stage(bt.selector([on('alarm', leaf('flee')), pausable('a')], { preempt: 'suspend' }), {
      alarm: false,
    });
    s.bb.set('alarm', true);
    s.clear();
    s.agent.destroy();
    expect(s.calls).toEqual(['flee.stop', 'a.stop']);
  });
});

test('L5: a resume subtree that is cut short is done before the suspended run subtree is stopped', () => {
  const s = stage(bt.lifecycle({ run: leaf('body'), resume: leaf('wake', { stop: takes(50) }) }));
  s.agent.suspend();
  s.agent.resume();
  s.agent.stop();
  s.advance(50);
  expect([s.times('wake', 'done'), s.times('body', 'stopping')]).toEqual([[50], [50]]);
});
