import * as bt from 'rx-behavior-tree';
import { fails, key, leaf, on } from '../support/leaves.js';
import { emptyStage, stage } from '../support/stage.js';

const watching = (guard, defaults = {}, options = {}) =>
  stage(bt.selector([bt.when(guard, leaf('a')), leaf('idle')]), defaults, options);

describe('R5. Every frame, or less often', () => {
  test("R5: the default is 'events'", () => {
    expect(stage(leaf('a')).agent.evaluation).toBe('events');
  });

  test("R5: 'frame' reads the watched guards every frame, as well as on writes", () => {
    const s = watching((bb) => bb.jobs.length, { jobs: [] }, { evaluation: 'frame' });
    s.bb.get('jobs').push('dig');
    s.frames();
    expect(s.state('a')).toBe('running');
    s.bb.set('jobs', []);
    expect(s.state('idle')).toBe('running');
  });

  test("R5: 'frame' does not retry a failed branch whose guard is unchanged", () => {
    const s = stage(bt.selector([on('x', fails('a')), leaf('idle')]), { x: true }, { evaluation: 'frame' });
    s.frames(5);
    expect([s.starts('a'), s.starts('idle')]).toEqual([1, 1]);
  });

  test("R5: with a period, guards are served only at the agent's turn", () => {
    const s = watching(key('x'), { x: false }, { evaluation: 100 });
    s.bb.set('x', true);
    expect([s.bb.get('x'), s.starts('a')]).toEqual([true, 0]);
    s.frames(10);
    expect(s.state('a')).toBe('running');
  });

  test('R5: with a period, a flicker between two turns is never seen', () => {
    const s = watching(key('x'), { x: false }, { evaluation: 100 });
    s.bb.set('x', true);
    s.bb.set('x', false);
    s.frames(20);
    expect([s.starts('a'), s.starts('idle')]).toEqual([0, 1]);
  });

  test('R5: with a period, RUNNING work is called once a turn, with the whole dt', () => {
    const dts: number[] = [];
    const s = stage(leaf('a', { run: (ctx) => (dts.push(ctx.dt), bt.RUNNING) }), {}, { evaluation: 100 });
    s.frames(50);
    expect(dts.slice(2)).toEqual([100, 100, 100, 100]);
  });

  test('R5: with a period, timers and commands are still on time', () => {
    const s = stage(bt.sequence([bt.wait(35), leaf('a')]), {}, { evaluation: 1000 });
    s.advance(35);
    s.agent.stop();
    expect([s.times('a', 'running'), s.agent.state]).toEqual([[35], 'done']);
  });

  test('R5: agents are spread evenly over the period', () => {
    const { world, frames } = emptyStage();
    let served = 0;
    const tree = bt.defineTree(
      {},
      bt.action(() => (served++, bt.RUNNING)),
    );
    for (let i = 0; i < 200; i++) world.spawn(tree, { evaluation: 100 });
    frames(10);
    const load = Array.from({ length: 10 }, () => ((served = 0), frames(), served));
    expect(load.reduce((sum, count) => sum + count)).toBe(200);
    expect(Math.max(...load)).toBeLessThanOrEqual(25);
  });

  test('R5: evaluation can be changed on a live agent', () => {
    const s = stage(leaf('a', { run: () => bt.RUNNING }));
    const callsUnder = (evaluation) => {
      s.agent.evaluation = evaluation;
      s.frames(10);
      s.clear();
      s.frames(20);
      return s.count('a.run');
    };
    expect([100, 'frame', 50, 'events'].map(callsUnder)).toEqual([2, 20, 4, 20]);
  });

  test('R5: a write that was waiting for a turn survives a change of evaluation', () => {
    const s = watching(key('x'), { x: false }, { evaluation: 10_000 });
    s.bb.set('x', true);
    s.agent.evaluation = 'events';
    s.frames();
    expect(s.state('a')).toBe('running');
  });
});

test('R5: a write to a finished agent earns it no turn', () => {
  jest.useFakeTimers();
  const tree = bt.defineTree(
    { x: 0 },
    bt.when((bb) => bb.x, bt.action({})),
  );
  bt.createWorld().spawn(tree, { evaluation: 30 }).blackboard.set('x', 2);
  expect(jest.getTimerCount()).toBe(0);
  jest.useRealTimers();
});

test('R3: a periodic agent reacts at once to its own write of a shared key that others have written too', () => {
  const { world, spawn, advance } = emptyStage();
  const board = world.blackboard({ x: 1 });
  const clear = bt.action<any>(({ blackboard }) => blackboard.set('x', 0));
  const root = bt.when((bb: any) => bb.x, bt.sequence([bt.wait(1), clear, leaf('next')]));
  const s = spawn(bt.defineTree({ x: 1 }, root), { shared: [board], evaluation: 1000 });
  board.set('x', 2);
  board.set('x', 3);
  advance(1);
  expect(s.starts('next')).toBe(0);
});

test("R3: a periodic agent's turn does not cut short an async hook that has cleared its own guard", async () => {
  const { spawn, advance } = emptyStage();
  const clear = bt.action<any>(async ({ blackboard }) => blackboard.set('x', 0));
  const root = bt.when((bb: any) => bb.x, bt.sequence([bt.wait(10), clear]));
  const { agent } = spawn(bt.defineTree({ x: 1 }, root), { evaluation: 30 });
  agent.blackboard.set('x', 2);
  advance(40);
  expect(agent.state).toBe('running');
});
