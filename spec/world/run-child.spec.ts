import * as bt from 'rx-behavior-tree';
import { concat, ignoreElements, NEVER, Subject, throwError } from 'rxjs';
import { collect } from '../support/async.js';
import { fails, leaf, on, pausable, succeeds, takes, throws } from '../support/leaves.js';
import { survivorsOf } from '../support/memory.js';
import { manualWorld, restored, saved } from '../support/persistence.js';
import { emptyStage, stage } from '../support/stage.js';

const slow = () => leaf('child', { stop: takes(100) });

/** A parent that runs until it is stopped, and a subscription to `child` under it. */
function under(child, options = {}, defaults = {}) {
  let ctx;
  const s = stage(leaf('parent', { run: (given) => ((ctx = given), NEVER) }), defaults);
  const seen = { states: [], outcomes: [], errors: [], isComplete: false };
  const child$ = bt.run(child, { parent: ctx, onDone: (outcome) => seen.outcomes.push(outcome), ...options });
  const subscription = child$.subscribe({
    next: ({ node, state }) => seen.states.push(`${node.path} ${state}`),
    error: (error) => seen.errors.push(error),
    complete: () => (seen.isComplete = true),
  });
  return { ...s, ctx, seen, child$, subscription };
}

describe('a node that is run with a parent', () => {
  test("emits only its own events, under its parent's path, and completes when it is done", () => {
    const s = under(bt.sequence([succeeds('step', 100)], { name: 'child' }));
    s.advance(100);
    expect(s.seen.states.filter((line) => !line.startsWith('parent/child '))).toEqual([]);
    expect(s.seen.states.at(-1)).toBe('parent/child done');
    expect(s.seen).toMatchObject({ outcomes: ['success'], isComplete: true });
  });

  test('may have many siblings, of which each hears only itself, and those that are left stop with the parent', () => {
    const s = under(leaf('first'));
    const step = bt.wait(25);
    const ends = Array.from({ length: 40 }, () => {
      s.advance(1);
      return collect(bt.run(step, { parent: s.ctx })).values;
    });
    void s.agent.stop();
    expect(ends.map((events) => events.flatMap(({ outcome }) => outcome ?? []).join())).toEqual([
      ...Array(15).fill('success'),
      ...Array(25).fill('stopped'),
    ]);
  });

  test('is let go once it is done, while its parent and its younger siblings go on', async () => {
    const s = under(leaf('first'));
    const steps = Array.from({ length: 200 }, () => {
      const step = bt.wait(3);
      s.advance(1);
      bt.run(step, { parent: s.ctx }).subscribe();
      return new WeakRef(step);
    });
    expect(await survivorsOf(steps)).toBeLessThan(12);
    expect(s.agent.state).toBe('running');
  });

  test("follows its parent's keys", () => {
    const s = under(on('awake', leaf('child')), {}, { awake: true });
    s.bb.set('awake', false);
    expect(s.seen.outcomes).toEqual(['failure']);
  });

  test('does not fail its parent by failing', () => {
    const s = under(fails('child'));
    expect([s.seen.outcomes, s.agent.state]).toEqual([['failure'], 'running']);
  });

  test("is done before its parent's own stop begins", () => {
    const s = under(slow());
    void s.agent.stop();
    expect([s.calls.at(-1), s.seen.outcomes]).toEqual(['child.stop', []]);
    s.advance(100);
    expect([s.calls.at(-1), s.seen.outcomes, s.agent.state]).toEqual(['parent.stop', ['stopped'], 'done']);
  });

  test('is stopped by a suspension, and runs again when the hook is called again', () => {
    const child = pausable('child', { stop: takes(100) });
    const s = stage(bt.action((ctx) => bt.run(child, { parent: ctx }).pipe(ignoreElements())));
    s.agent.suspend();
    expect(s.agent.state).toBe('suspending');
    s.advance(100);
    expect(s.agent.state).toBe('suspended');
    s.agent.resume();
    expect(s.calls).toEqual(['child.init', 'child.run', 'child.stop', 'child.init', 'child.run']);
  });

  test('gets its stop on destroy, with no waiting', () => {
    const s = under(slow());
    s.agent.destroy();
    expect(s.calls.slice(-2)).toEqual(['child.stop', 'parent.stop']);
    expect(s.seen).toMatchObject({ outcomes: ['stopped'], isComplete: true });
  });

  test('stops gracefully when unsubscribed, and then calls onDone', () => {
    const s = under(slow());
    s.subscription.unsubscribe();
    expect([s.calls.at(-1), s.seen.outcomes]).toEqual(['child.stop', []]);
    s.advance(100);
    expect([s.seen.outcomes, s.agent.state]).toEqual([['stopped'], 'running']);
  });

  test('is waited for by its parent even after it was unsubscribed', () => {
    const s = under(slow());
    s.subscription.unsubscribe();
    void s.agent.stop();
    expect(s.agent.state).toBe('stopping');
    s.advance(100);
    expect([s.count('child.stop'), s.agent.state]).toEqual([1, 'done']);
  });

  test('stops at the first value of until, and emits up to its done', () => {
    const until = new Subject<void>();
    const s = under(slow(), { until });
    until.next();
    s.advance(100);
    expect(s.seen.states.slice(-2)).toEqual(['parent/child stopping', 'parent/child done']);
    expect([s.seen.isComplete, until.observed]).toEqual([true, false]);
  });

  test('passes an error of until to its subscriber, and stops', () => {
    const s = under(slow(), { until: throwError(() => 'lost') });
    s.advance(100);
    expect([s.seen.errors, s.seen.outcomes]).toEqual([['lost'], ['stopped']]);
  });

  test('fails if its hook throws, which is reported once and is no error of the stream', () => {
    const s = under(leaf('child', { run: throws(new Error('broken')) }));
    expect(s.seen).toMatchObject({ outcomes: ['failure'], errors: [], isComplete: true });
    expect(s.takeErrors().map(({ path }) => path)).toEqual(['parent/child']);
  });

  test('does not start once its parent is done', () => {
    const s = under(succeeds('child'));
    void s.agent.stop();
    expect([collect(s.child$).values, s.count('child.init')]).toEqual([[], 1]);
  });

  test('under handoverMap, starts only the latest, and only after the last one is done', () => {
    const mode$ = new Subject<string>();
    const nodeFor = (name: string) => leaf(name, { stop: takes(100) });
    const s = stage(
      bt.action((ctx) => mode$.pipe(bt.handoverMap(nodeFor, { parent: ctx }), ignoreElements())),
    );
    for (const mode of ['a', 'b', 'c']) mode$.next(mode);
    expect(s.calls.at(-1)).toBe('a.stop');
    s.advance(100);
    expect(s.calls).toEqual(['a.init', 'a.run', 'a.stop', 'c.init', 'c.run']);
  });

  test('refuses a parent that is no ctx, a whole tree, and the options of an agent', () => {
    const { ctx, tree, world } = under(slow());
    expect(() => bt.run(slow(), { parent: {} as never })).toThrow("a hook's ctx");
    expect(() => bt.run(tree, { parent: ctx })).toThrow('With a parent');
    expect(() => bt.run(slow(), { parent: ctx, world })).toThrow('world');
    expect(() => bt.handoverMap(slow, { parent: ctx, id: 'ann' })).toThrow('id');
  });
});

describe('ctx.send', () => {
  function pair() {
    const { spawn, takeErrors } = emptyStage();
    let ctx;
    const receiver = spawn(bt.defineTree({ inbox: [] }, leaf('idle')), { id: 'bob' });
    const sender = spawn(bt.defineTree({}, leaf('talk', { run: (given) => ((ctx = given), NEVER) })));
    return { ctx, sender, receiver, takeErrors };
  }

  test("pushes to another agent's queue, and returns false if that is full", () => {
    const { ctx, receiver } = pair();
    const sent = ['hello', 'again'].map((item) => ctx.send('bob', 'inbox', item, { max: 1 }));
    expect([sent, receiver.bb.get('inbox')]).toEqual([[true, false], ['hello']]);
  });

  test('returns false if the agent is gone', () => {
    const { ctx, receiver } = pair();
    receiver.agent.destroy();
    expect(ctx.send('bob', 'inbox', 'hello')).toBe(false);
  });

  test('sends nothing once its work has been cut short, and reports that', () => {
    const { ctx, sender, receiver, takeErrors } = pair();
    void sender.agent.stop();
    expect([ctx.send('bob', 'inbox', 'hello'), receiver.bb.get('inbox')]).toEqual([false, []]);
    expect(takeErrors()).toHaveLength(1);
  });

  test('refuses a key that the agent does not have', () => {
    expect(() => pair().ctx.send('bob', 'inbx', 'hello')).toThrow('inbox');
  });
});

describe("a hook that returns its child's stream", () => {
  const parentOf = (child, options = {}) =>
    bt.action((ctx) => bt.run(child, { parent: ctx }), { name: 'parent', ...options });

  test('ends as that child does', () => {
    const outcomes = [succeeds('child', 100), fails('child', 100)].map((child) => {
      const s = stage(parentOf(child));
      s.advance(100);
      return s.agent.outcome;
    });
    expect(outcomes).toEqual(['success', 'failure']);
  });

  test.each([
    ['within a child', (pay) => (ctx) => bt.run(bt.sequence([pay, bt.wait(100)]), { parent: ctx })],
    ['as a child', (pay) => (ctx) => concat(...[pay, bt.wait(100)].map((it) => bt.run(it, { parent: ctx })))],
  ])('does not repeat after a restore what had finished %s', (_where, hookOf) => {
    const pay = jest.fn();
    const tree = bt.defineTree({}, bt.action(hookOf(bt.action(pay))));
    const { world } = manualWorld();
    world.spawn(tree, { id: 'a' });
    world.advance(50);
    const copy = restored(saved(world), { trees: [tree] });
    expect([pay.mock.calls.length, copy.world.agents.get('a')!.outcome]).toEqual([1, 'failure']);
    expect(copy.errors).toHaveLength(1);
  });
});
