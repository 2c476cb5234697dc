import * as bt from 'rx-behavior-tree';
import { fails, leaf, on, succeeds, takes, throws } from '../support/leaves.js';
import { stage } from '../support/stage.js';

/** Runs its children from last to first, with a pause after each. */
const backwards = (children, pause) =>
  bt.defineNode({
    kind: 'backwards',
    children,
    memory: () => children.length - 1,
    start: (n) => n.run(n.memory),
    onOutcome: (_, index, result) => (index === 0 || result === bt.FAILURE ? result : undefined),
    onChild: (n) => n.wake(pause),
    onWake: (n) => n.run(--n.memory),
  });

describe('defineNode', () => {
  test('a custom node has a lifecycle, a path and memory like any other', () => {
    const s = stage(backwards([succeeds('a'), succeeds('b')], 100));
    s.advance(100);
    expect(s.calls.filter((call) => call.endsWith('run'))).toEqual(['b.run', 'a.run']);
    expect(s.states('backwards')).toEqual(['initializing', 'running', 'stopping', 'done']);
    expect(s.eventsOf('a')[0].node.path).toBe('backwards#0/a');
  });

  test('its timer pauses in a suspension, with no code of its own', () => {
    const s = stage(backwards([succeeds('a'), succeeds('b')], 100));
    s.advance(40);
    s.agent.suspend();
    s.advance(1000);
    s.agent.resume();
    s.advance(60);
    expect(s.times('a', 'initializing')).toEqual([1100]);
  });

  test('L7: a result that onOutcome returns stands through a slow stop', () => {
    const last = leaf('a', { run: () => true, stop: takes(50) });
    const s = stage(on('x', backwards([last], 0)), { x: true });
    s.bb.set('x', false);
    s.advance(50);
    expect(s.agent.outcome).toBe('success');
  });

  test('a node with no calls of its own runs its child and ends as that does', () => {
    expect(stage(bt.defineNode({ kind: 'wrapper', children: [fails('a')] })).agent.outcome).toBe('failure');
  });

  test('a node watches only the guards that it read in its latest call', () => {
    const second = jest.fn((bb) => bb.b);
    const look = (n) => void (n.watch(0) && n.watch(1));
    const node = bt.defineNode({
      kind: 'both',
      guards: [(bb: any) => bb.a, second],
      start: look,
      onChange: look,
    });
    const s = stage(node, { a: true, b: 0 });
    s.bb.set('a', false);
    second.mockClear();
    s.bb.set('b', 1);
    expect(second).not.toHaveBeenCalled();
  });

  test.each([
    ['throws', throws(new Error('broken')), /broken/],
    ['runs a child that it lacks', (n) => n.run(3), /no child 3/],
    ['runs an active child', (n) => (n.run(0), n.run(0)), /still active/],
    ['finishes with nonsense', (n) => n.finish('yes'), /SUCCESS or FAILURE/],
    ['wakes with no onWake', (n) => n.wake(5), /onWake/],
  ])('R6: a node that %s fails, and the error names it', (_, start, message) => {
    const s = stage(bt.defineNode({ kind: 'faulty', children: [leaf('a')], start }));
    expect(s.takeErrors()).toMatchObject([{ path: 'faulty#0', message: expect.stringMatching(message) }]);
    expect([s.agent.outcome, s.starts('a')]).toEqual(['failure', 0]);
  });

  test('a selector can be written with firstReady, status and markFailed', () => {
    const choose = (n) => (n.firstReady() < 0 ? n.finish(bt.FAILURE) : n.run(n.firstReady()));
    const statuses: string[] = [];
    const root = bt.defineNode({
      kind: 'choice',
      chooses: true,
      children: [on('x', fails('a', 10)), leaf('b', { stop: takes(5) })],
      start: choose,
      onOutcome: (n, index, result) => (result === bt.SUCCESS ? result : n.markFailed(index)),
      onChild: choose,
      onChange(n) {
        statuses.push(`${n.status(0)} ${n.status(1)}`);
        if (n.firstReady(n.active) >= 0) n.halt(n.active);
      },
    });
    const s = stage(root, { x: 0 });
    s.bb.set('x', 1);
    s.bb.set('x', 2);
    s.advance(20);
    expect(statuses).toEqual(['idle active', 'idle leaving']);
    expect(s.calls.filter((call) => call.endsWith('init'))).toEqual(['b.init', 'a.init', 'b.init']);
  });

  test('an n that is kept past its call is refused', () => {
    let kept;
    stage(bt.defineNode({ kind: 'keeper', start: (n) => void (kept = n) }));
    expect(() => kept.finish(bt.SUCCESS)).toThrow('belongs to a call that has returned');
  });

  test('a misspelt call is refused', () => {
    expect(() => bt.defineNode({ kind: 'faulty', onChlid() {} } as any)).toThrow(/faulty.*"onChild"/);
  });
});

describe('the size of a tree', () => {
  const nest = (depth, wrap) => Array.from({ length: depth - 1 }).reduce(wrap, leaf('a')) as any;

  test.each([
    ['sequence', (child) => bt.sequence([child])],
    ['selector', (child) => bt.selector([child], { preempt: 'suspend' })],
    ['lifecycle', (child) => bt.lifecycle({ run: child })],
    ['when', (child) => on('x', child)],
  ])('%s nested to the limit starts, suspends, resumes and stops', (_, wrap) => {
    const s = stage(nest(1024, wrap), { x: true });
    s.agent.suspend();
    s.agent.resume();
    s.agent.stop();
    expect([s.agent.outcome, s.count('a.stop')]).toEqual(['stopped', 2]);
  });

  test('one that is deeper is refused', () => {
    expect(() => nest(1025, (child) => bt.invert(child))).toThrow(/1024 deep/);
  });

  test('one that doubles at each level is refused before it is built', () => {
    expect(() => nest(30, (child) => bt.sequence([child, child]))).toThrow(/more than 2000000 nodes/);
  });
});
