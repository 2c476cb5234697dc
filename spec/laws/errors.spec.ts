import * as bt from 'rx-behavior-tree';
import { NEVER, concat, finalize, skip, take, throwError } from 'rxjs';
import { collect, flush, unhandledDuring } from '../support/async.js';
import { fails, leaf, on, pausable, succeeds, takes, throws } from '../support/leaves.js';
import { transparentParents } from '../support/parents.js';
import { emptyStage, stage } from '../support/stage.js';

const boom = new Error('boom');
const faults: [string, () => bt.Work][] = [
  ['a throw', throws(boom)],
  ['a rejection', () => Promise.reject(boom)],
  ['an Observable error', () => throwError(() => boom)],
];

describe('R6. Errors stay local', () => {
  describe.each(faults)('%s', (_, fault) => {
    test.each(['init', 'run', 'resume'])(
      'R6: in %s it fails that node, whose stop still runs, and is reported once',
      async (phase) => {
        const s = stage(
          bt.selector([pausable('a', { [phase]: fault }), leaf('b')], { name: 'root' }),
          {},
          { id: 'ann' },
        );
        if (phase === 'resume') {
          s.agent.suspend();
          s.agent.resume();
        }
        await flush();
        expect(s.eventsOf('a', 'done')).toMatchObject([{ outcome: 'failure', error: boom }]);
        expect([s.count('a.stop'), s.state('b')]).toEqual([1, 'running']);
        expect(s.takeErrors()).toMatchObject([{ agentId: 'ann', path: 'root/a', cause: boom }]);
      },
    );

    test('R6: in stop it changes no outcome', async () => {
      const s = stage(leaf('a', { run: () => true, stop: fault }));
      await flush();
      expect(s.agent.outcome).toBe('success');
      expect(s.takeErrors()).toMatchObject([{ path: 'a', cause: boom }]);
    });

    test('R6: in suspend it leaves the node suspended, and able to resume', async () => {
      const s = stage(pausable('a', { suspend: fault }));
      s.agent.suspend();
      await flush();
      s.agent.resume();
      expect(s.states('a').slice(2)).toEqual(['suspending', 'suspended', 'resuming', 'running']);
      expect(s.takeErrors()).toHaveLength(1);
    });

    test('R6: invert does not turn it into success', async () => {
      const s = stage(bt.invert(leaf('a', { run: fault })));
      await flush();
      expect([s.agent.outcome, s.takeErrors().length]).toEqual(['failure', 1]);
    });
  });

  test.each(transparentParents)(
    'R6: an error that passes through a %s is reported once, and not inverted',
    (_, wrap) => {
      const s = stage(bt.invert(wrap(leaf('a', { run: throws(boom) }))));
      expect([s.agent.outcome, s.takeErrors().length]).toEqual(['failure', 1]);
    },
  );

  test('R6: an error that was recovered from does not taint a later failure', () => {
    const s = stage(
      bt.invert(bt.sequence([bt.selector([leaf('a', { run: throws(boom) }), succeeds('b')]), fails('c')])),
    );
    expect([s.agent.outcome, s.takeErrors().length]).toEqual(['success', 1]);
  });

  test.each([undefined, null, 'text'])('R6: a thrown %p is reported as an Error', (thrown) => {
    const s = stage(bt.invert(leaf('a', { run: throws(thrown) })));
    const [error] = s.takeErrors();
    expect(error).toBeInstanceOf(Error);
    expect([error.cause, s.agent.outcome]).toEqual([thrown, 'failure']);
  });

  describe.each([
    ['a predicate', (bb) => bb.x && throws(boom)()],
    ['a poll', { poll: throws(boom) }],
    ['an observe', { observe: throws(boom) }],
    ['an Observable', throwError(() => boom)],
  ])('%s that throws', (_, guard: bt.Guard<any, any>) => {
    test.each([
      ['when', () => bt.when(guard, leaf('a'))],
      ['condition', () => bt.sequence([bt.condition(guard), leaf('a')])],
      ['inverted condition', () => bt.sequence([bt.invert(bt.condition(guard)), leaf('a')])],
      ['inverted when', () => bt.sequence([bt.invert(bt.when(guard, leaf('b'))), leaf('a')])],
    ])('R6: in a %s it lets nothing start, and is reported once', (_, branch) => {
      for (const root of [branch(), bt.selector([branch(), leaf('idle')])]) {
        const s = stage(root, { x: true });
        expect(s.starts('a')).toBe(0);
        expect(s.takeErrors()).toMatchObject([{ cause: boom }]);
      }
    });
  });

  test('R6: a guard that threw is still watched, and recovers', () => {
    const s = stage(bt.selector([bt.when((bb: any) => bb.target.near, leaf('a')), leaf('idle')]), {
      target: null,
    });
    expect(s.takeErrors()).toHaveLength(1);
    s.bb.set('target', { near: true });
    expect(s.state('a')).toBe('running');
  });

  test('R6: a when whose guard starts to throw stops its child and fails', () => {
    const s = stage(
      bt.when((bb: any) => bb.target.near, leaf('a')),
      { target: { near: true } },
    );
    s.bb.set('target', null);
    expect([s.outcomes('a'), s.agent.outcome, s.takeErrors().length]).toEqual([['stopped'], 'failure', 1]);
  });

  test.each([
    ['memory', () => leaf('a', { memory: throws(boom), run: (ctx) => ctx.memory })],
    ['duration', () => bt.wait(throws(boom), { name: 'a' })],
    ['fromStream factory', () => bt.fromStream(throws(boom), { name: 'a' })],
  ])('R6: a %s function that throws fails its node', (_, node) => {
    const s = stage(node());
    expect(s.agent.outcome).toBe('failure');
    expect(s.takeErrors()).toMatchObject([{ path: 'a', cause: boom }]);
  });

  test.each([
    ['stopped', (s) => s.agent.stop()],
    ['success', (s) => s.advance(10)],
  ])('R6: a teardown that throws leaves the outcome %s', (outcome, end) => {
    const run = (ctx) => concat(takes(10)(ctx), NEVER).pipe(finalize(throws(boom)));
    const s = stage(leaf('a', { run }));
    end(s);
    expect([s.agent.outcome, s.count('a.stop')]).toEqual([outcome, 1]);
    expect(s.takeErrors()).toMatchObject([{ path: 'a' }]);
  });

  test('R6: a stop that throws during destroy keeps no other stop from running', () => {
    const s = stage(bt.parallel([leaf('a', { stop: throws(boom) }), leaf('b', { stop: throws(boom) })]));
    s.agent.destroy();
    expect([s.takeErrors().length, s.agent.state]).toEqual([2, 'done']);
  });

  test('R6: an error goes to console.error only where nobody subscribes', () => {
    const logged = jest.spyOn(console, 'error').mockImplementation(() => {});
    const world = bt.createWorld({ clock: 'manual' });
    const tree = bt.defineTree({}, bt.action(throws(boom)));
    const { subscription } = collect(world.errors$);
    world.spawn(tree);
    const whileSubscribed = logged.mock.calls.length;
    subscription.unsubscribe();
    world.spawn(tree);
    const inAll = logged.mock.calls.length;
    logged.mockRestore();
    expect([whileSubscribed, inAll]).toEqual([0, 1]);
  });

  test('R6: no other agent notices', () => {
    const { spawn, frames, takeErrors } = emptyStage();
    const run = (ctx) => (ctx.agentId === 'bad' && ctx.now > 0 ? throws(boom)() : bt.RUNNING);
    const tree = bt.defineTree({}, leaf('a', { run }));
    const agents = ['before', 'bad', 'after'].map((id) => spawn(tree, { id }));
    frames(3);
    expect(agents.map((agent) => agent.count('a.run'))).toEqual([4, 2, 4]);
    expect(takeErrors()).toMatchObject([{ agentId: 'bad' }]);
  });

  test.each([
    ['events', (s) => s.agent.events$.pipe(take(1))],
    ['a key', (s) => s.bb.select('x').pipe(skip(1))],
  ])("R6: a subscriber to %s that throws is RxJS's to report, and the world goes on", (_, streamOf) => {
    const s = stage(bt.selector([on('x', leaf('a')), leaf('idle')]), { x: false });
    streamOf(s).subscribe(throws(boom));
    expect(unhandledDuring(() => s.bb.set('x', true))).toEqual([boom]);
    expect([s.state('a'), s.takeErrors()]).toEqual(['running', []]);
  });
});
