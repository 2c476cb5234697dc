import * as bt from 'rx-behavior-tree';
import { leaf, on, takes } from '../support/leaves.js';
import { emptyStage, stage } from '../support/stage.js';

/** A leaf that takes `ms` over the item in `job`, and notes it in `served` once it has finished. */
const server = (served, ms = 100, result: unknown = bt.SUCCESS) =>
  leaf('serve', {
    run: ms ? takes(ms, result) : () => result as any,
    stop: (ctx) =>
      void (['success', 'failure'].includes(ctx.reason!) && served.push(ctx.blackboard.get('job'))),
  });
const keys = () => ({ jobs: [], job: null, alarm: false });
const consume = (child, options?) => bt.consume<any, any>('jobs', child, { into: 'job', ...options });

describe('push', () => {
  test('it appends, and never changes an array that has been handed out', () => {
    const s = stage(leaf('a'), keys());
    const seen: unknown[] = [];
    s.bb.select('jobs').subscribe((jobs) => seen.push(jobs));
    s.bb.push('jobs', 1);
    s.bb.push('jobs', 1);
    expect(seen).toEqual([[], [1], [1, 1]]);
  });

  test('a guard that reads the key reacts', () => {
    const s = stage(
      bt.waitUntil((bb: any) => bb.jobs.length === 2),
      keys(),
    );
    s.bb.push('jobs', 'a');
    s.bb.push('jobs', 'b');
    expect(s.agent.outcome).toBe('success');
  });

  test('a full queue refuses the item and says so, or drops its oldest if told to', () => {
    const { bb } = stage(leaf('a'), keys());
    expect([1, 2, 3].map((item) => bb.push('jobs', item, { max: 2 }))).toEqual([true, true, false]);
    bb.push('jobs', 4, { max: 2, drop: 'oldest' });
    expect(bb.get('jobs')).toEqual([2, 4]);
  });

  test('set and touch still work on a key that has been pushed to', () => {
    const { bb } = stage(leaf('a'), keys());
    bb.push('jobs', 1);
    bb.set('jobs', [5]);
    bb.push('jobs', 6);
    bb.get('jobs').push(7);
    bb.touch('jobs');
    bb.push('jobs', 8);
    expect(bb.get('jobs')).toEqual([5, 6, 7, 8]);
  });

  test('a key that holds no array is refused by name', () => {
    expect(() => stage(leaf('a'), keys()).bb.push('job', 1)).toThrow(/"job".*array/);
  });
});

describe('consume', () => {
  test('it is ready only while the queue has items, and serves one at a time in order', () => {
    const served = [];
    const s = stage(bt.forever(consume(server(served))), keys());
    expect(s.starts('serve')).toBe(0);
    for (const job of ['a', 'a', 'b']) s.bb.push('jobs', job);
    s.advance(300);
    expect([served, s.bb.get('jobs')]).toEqual([['a', 'a', 'b'], []]);
  });

  test.each(['stop', 'suspend', 'abort'] as const)(
    'an item survives pre-emption by %s, and is finished once',
    (preempt) => {
      const served = [];
      const clobber = leaf('fight', { init: (ctx) => ctx.blackboard.set('job', 'other') });
      const s = stage(
        bt.forever(bt.selector([on('alarm', clobber), consume(server(served))], { preempt })),
        keys(),
      );
      s.bb.push('jobs', 'a');
      s.bb.push('jobs', 'b');
      s.bb.set('alarm', true);
      s.advance(500);
      s.bb.set('alarm', false);
      s.advance(500);
      expect(served).toEqual(['a', 'b']);
    },
  );

  test('with requeue off, the item of a stopped child is dropped', () => {
    const s = stage(consume(leaf('a'), { requeue: false }), { ...keys(), jobs: [1, 2] });
    s.agent.stop();
    expect(s.bb.get('jobs')).toEqual([2]);
  });

  test('S4: an item that fails does not hold up the next', () => {
    const served = [];
    const jobs = Array.from({ length: 3000 }, (_, i) => i);
    const s = stage(bt.selector([consume(server(served, 0, bt.FAILURE)), leaf('idle')]), { ...keys(), jobs });
    expect([served, s.state('idle')]).toEqual([jobs, 'running']);
  });

  test('items that have waited too long are dropped, and disturb nothing', () => {
    const served = [];
    const root = bt.selector([
      on('alarm', leaf('fight')),
      consume(server(served), { maxAge: 50 }),
      leaf('idle'),
    ]);
    const s = stage(root, { ...keys(), alarm: true });
    s.bb.push('jobs', 'old');
    s.advance(60);
    s.bb.push('jobs', 'new');
    s.bb.set('alarm', false);
    s.advance(100);
    expect([served, s.starts('idle')]).toEqual([['new'], 0]);
  });

  test('on a shared queue each item goes to one agent, and a destroyed agent gives its item back', () => {
    const served = [];
    const { world, spawn, advance } = emptyStage();
    const board = world.blackboard<any>({ jobs: [] });
    const tree = bt.defineTree(keys(), bt.forever(consume(server(served))));
    const [first, second] = [1, 2].map(() => spawn(tree, { shared: [board] }));
    board.push('jobs', 'a');
    expect([first.starts('serve'), second.events.length]).toEqual([1, 2]);
    first.agent.destroy();
    advance(100);
    expect(served).toEqual(['a']);
  });

  test('a misspelt key is refused when the tree is defined', () => {
    expect(() => bt.defineTree({ jobs: [], jbo: 0 }, consume(leaf('a')))).toThrow(/consume#0.*"job"/);
  });
});
