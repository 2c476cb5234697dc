import * as bt from 'rx-behavior-tree';
import { EMPTY, NEVER, concat, from, observable, of, tap } from 'rxjs';
import { deferred, flush, source } from '../support/async.js';
import { fails, instant, leaf, pausable, takes, takesFrames } from '../support/leaves.js';
import { stage } from '../support/stage.js';

const interop = (stream$) => ({ [observable]: () => stream$ }) as never;

/** What a hook may return, and whether that work succeeds. */
const results: [string, () => bt.Work, boolean][] = [
  ['nothing', () => {}, true],
  ['true', () => true, true],
  ['SUCCESS', () => bt.SUCCESS, true],
  ['false', () => false, false],
  ['FAILURE', () => bt.FAILURE, false],
  ['a Promise of nothing', () => Promise.resolve(), true],
  ['a Promise of 0', () => Promise.resolve(0), true],
  ['a Promise of null', () => Promise.resolve(null), true],
  ['a Promise of false', () => Promise.resolve(false), false],
  ['a Promise of FAILURE', () => Promise.resolve(bt.FAILURE), false],
  ['a thenable of false', () => ({ then: (yes) => yes(false) }) as never, false],
  ['an empty Observable', () => EMPTY, true],
  ['an Observable that ends on 0', () => of(false, 0), true],
  ['an Observable that ends on false', () => of(true, false), false],
  ['an open Observable of SUCCESS', () => concat(of(bt.SUCCESS), NEVER), true],
  ['an open Observable of FAILURE', () => concat(of(bt.FAILURE), NEVER), false],
  ['an Observable of FAILURE, then SUCCESS', () => of(bt.FAILURE, bt.SUCCESS), false],
  ['an interop Observable of SUCCESS', () => interop(of(bt.SUCCESS)), true],
  ['an interop Observable that ends on false', () => interop(of(false)), false],
];

/** For each phase: the commands that lead into it, and the state it holds the node in. */
const phases: [bt.Phase, string[], bt.State][] = [
  ['init', [], 'initializing'],
  ['run', [], 'running'],
  ['stop', ['stop'], 'stopping'],
  ['suspend', ['suspend'], 'suspending'],
  ['resume', ['suspend', 'resume'], 'resuming'],
];

function enter(phase, commands, work) {
  const s = stage(pausable('a', { [phase]: work }));
  for (const command of commands) s.agent[command]();
  return s;
}

describe('L3. One rule for all work', () => {
  const after = {
    init: ['a running', 'a done(failure)'],
    run: ['a done(success)', 'a done(failure)'],
    stop: ['a done(stopped)', 'a done(stopped)'],
    suspend: ['a suspended', 'a suspended'],
    resume: ['a running', 'a done(failure)'],
  };

  describe.each(phases)('%s', (phase, commands, during) => {
    const [afterSuccess, afterFailure] = after[phase];
    const reportsOfFailure = phase === 'stop' || phase === 'suspend' ? 1 : 0;

    test.each(results)('L3: work that returns %s is finished', async (_, work, succeeded) => {
      const s = enter(phase, commands, work);
      await flush();
      expect(s.trace().at(-1)).toBe(succeeded ? afterSuccess : afterFailure);
      expect(s.takeErrors()).toHaveLength(succeeded ? 0 : reportsOfFailure);
    });

    test('L3: RUNNING asks for one more call, next frame', () => {
      const s = enter(phase, commands, takesFrames(2));
      s.frames();
      expect([s.count(`a.${phase}`), s.state('a')]).toEqual([2, during]);
      s.frames(3);
      expect([s.count(`a.${phase}`), s.trace().at(-1)]).toEqual([3, afterSuccess]);
    });

    test('L3: a Promise holds the phase until it settles', async () => {
      const answer = deferred();
      const s = enter(phase, commands, () => answer.promise);
      s.frames(3);
      await flush();
      expect([s.count(`a.${phase}`), s.state('a')]).toEqual([1, during]);
      answer.resolve();
      await flush();
      expect(s.trace().at(-1)).toBe(afterSuccess);
    });

    test('L3: an Observable holds the phase through other values, and is let go at its outcome', () => {
      const work = source();
      const s = enter(phase, commands, () => work.$);
      for (const value of [true, false, bt.RUNNING, 7]) work.next(value);
      expect(s.state('a')).toBe(during);
      work.next(bt.SUCCESS);
      expect([s.trace().at(-1), work.open]).toEqual([afterSuccess, 0]);
    });

    test('L3: a lifecycle takes a subtree in place of the hook', () => {
      const subtree = bt.sequence([bt.wait(40), bt.wait(60)]);
      const s = stage(bt.lifecycle({ name: 'a', [phase]: subtree }));
      for (const command of commands) s.agent[command]();
      s.advance(99);
      expect(s.state('a')).toBe(during);
      s.advance(1);
      expect(s.trace('a').at(-1)).toBe(afterSuccess);
    });

    test('L3: a subtree that fails counts as a hook that fails', () => {
      const s = stage(bt.lifecycle({ name: 'a', [phase]: fails('part', 10) }));
      for (const command of commands) s.agent[command]();
      s.advance(10);
      expect(s.trace('a').at(-1)).toBe(afterFailure);
      expect(s.takeErrors()).toHaveLength(reportsOfFailure);
    });
  });

  test('L3: a synchronous Observable is not drained past its outcome', () => {
    const seen = jest.fn();
    const run = () => from([1, bt.SUCCESS, 2, 3]).pipe(tap(seen));
    expect(stage(leaf('a', { run })).agent.outcome).toBe('success');
    expect(seen).toHaveBeenCalledTimes(2);
  });

  test('L3: run never starts before init has finished', () => {
    const s = stage(leaf('a', { init: takes(100) }));
    s.advance(99);
    expect(s.calls).toEqual(['a.init']);
    s.advance(1);
    expect(s.calls).toEqual(['a.init', 'a.run']);
  });

  test.each([
    ['an action', bt.action({ name: 'a', init: instant })],
    ['a lifecycle', bt.lifecycle({ name: 'a', init: bt.wait(1) })],
  ])('L3: with no run, %s holds until it is stopped', (_, node) => {
    const s = stage(node);
    s.advance(1e9);
    expect(s.state('a')).toBe('running');
    s.agent.stop();
    expect(s.outcomes('a')).toEqual(['stopped']);
  });

  test('L3: a stop that fails leaves a success standing', () => {
    const s = stage(leaf('a', { run: () => true, stop: () => false }));
    expect([s.agent.outcome, s.takeErrors().length]).toEqual(['success', 1]);
  });
});

describe('L4. Cancelled work is over', () => {
  describe.each(phases.filter(([phase]) => phase !== 'stop' && phase !== 'suspend'))(
    '%s',
    (phase, commands) => {
      describe.each(['stop', 'suspend', 'destroy'])('cut short by %s', (cut) => {
        test('L4: its Observable is unsubscribed and its signal aborted', () => {
          const work = source();
          let signal;
          const s = enter(phase, commands, (ctx) => ((signal = ctx.signal), work.$));
          expect([work.open, signal.aborted]).toEqual([1, false]);
          s.agent[cut]();
          expect([work.open, signal.aborted]).toEqual([0, true]);
        });

        test('L4: its frame calls end', () => {
          const s = enter(phase, commands, () => bt.RUNNING);
          s.agent[cut]();
          s.frames(3);
          expect(s.count(`a.${phase}`)).toBe(1);
        });

        test('L4: its late result is ignored', async () => {
          const answer = deferred();
          const s = enter(phase, commands, () => answer.promise);
          s.agent[cut]();
          s.clear();
          answer.resolve();
          await flush();
          expect([s.trace(), s.calls]).toEqual([[], []]);
        });
      });

      test('L4: a late result never finishes a later activation', async () => {
        const answers = [deferred(), deferred()];
        let calls = 0;
        const s = enter(phase, commands, () => answers[calls++].promise);
        for (const command of ['stop', 'start', ...commands]) s.agent[command]();
        s.clear();
        answers[0].resolve();
        await flush();
        expect(s.trace()).toEqual([]);
        answers[1].resolve(false);
        await flush();
        expect(s.outcomes('a')).toEqual(['failure']);
      });
    },
  );

  test('L4: a rejection caused by the abort is no error', async () => {
    const run = ({ signal }) =>
      new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    const s = stage(leaf('a', { run }));
    s.agent.stop();
    await flush();
    expect([s.takeErrors(), s.outcomes('a')]).toEqual([[], ['stopped']]);
  });

  test('L4: stop work gets a signal of its own', () => {
    const aborted = jest.fn();
    const s = stage(
      leaf('a', { run: (ctx) => (ctx.signal, NEVER), stop: (ctx) => void aborted(ctx.signal.aborted) }),
    );
    s.agent.stop();
    expect(aborted.mock.calls).toEqual([[false]]);
  });

  test('L4: code after an await sees its own signal and memory, and its writes are dropped', async () => {
    const answer = deferred();
    const seen: unknown[] = [];
    let activations = 0;
    const run = async (ctx) => {
      await answer.promise;
      seen.push([ctx.memory.id, ctx.signal.aborted]);
      if (ctx.signal.aborted) ctx.blackboard.set('late', true);
    };
    const s = stage(leaf('a', { memory: () => ({ id: ++activations }), run }), { late: false });
    s.agent.stop();
    s.agent.start();
    answer.resolve();
    await flush();
    expect(seen).toEqual([
      [1, true],
      [2, false],
    ]);
    expect([s.bb.get('late'), s.takeErrors().length]).toEqual([false, 1]);
  });
});

test.each(['SUCCESS', 'fail', 'Running'])(
  'L3: the misspelt status %p is an error, not a success',
  (status) => {
    const s = stage(leaf('a', { run: () => status as any }));
    expect([s.agent.outcome, s.takeErrors()[0].message]).toEqual([
      'failure',
      expect.stringContaining(status),
    ]);
  },
);
