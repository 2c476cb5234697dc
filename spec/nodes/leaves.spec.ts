import * as bt from 'rx-behavior-tree';
import { source } from '../support/async.js';
import { key, leaf, takes } from '../support/leaves.js';
import { stage } from '../support/stage.js';

describe('action', () => {
  test('a bare function is its run hook', () => {
    expect(stage(bt.action(() => bt.FAILURE, { name: 'a' })).outcomes('a')).toEqual(['failure']);
  });

  test("the context gives the agent's id, self, blackboard and time", () => {
    const self = {};
    const seen: unknown[] = [];
    const look = bt.action<{ x: number }>(
      (ctx) => void seen.push(ctx.agentId, ctx.self === self, ctx.blackboard.get('x'), ctx.now),
    );
    stage(bt.sequence([bt.wait(30), look]), { x: 5 }, { id: 'ann', self }).advance(100);
    expect(seen).toEqual(['ann', true, 5, 30]);
  });

  test('the context can be destructured', () => {
    const s = stage(bt.action(({ random, signal, now }) => random() < 1 && !signal.aborted && now === 0));
    expect(s.agent.outcome).toBe('success');
  });

  test('all the phases of one activation share one memory', () => {
    const memories = new Set();
    const note = (ctx) => void memories.add(ctx.memory);
    const s = stage(bt.action({ memory: () => ({}), init: note, suspend: note, resume: note, stop: note }));
    s.agent.suspend();
    s.agent.resume();
    s.agent.stop();
    expect([...memories]).toEqual([{}]);
  });

  test('one node used in two places keeps two states', () => {
    const counts: number[] = [];
    const counter = bt.action({
      memory: () => ({ n: 0 }),
      run: (ctx) => (counts.push(++ctx.memory.n), bt.RUNNING),
    });
    stage(bt.parallel([counter, counter])).frames();
    expect(counts).toEqual([1, 1, 2, 2]);
  });

  test('a hook may move on from RUNNING to other work', () => {
    const s = stage(leaf('a', { run: (ctx) => (ctx.now < 20 ? bt.RUNNING : takes(25)(ctx)) }));
    s.frames(10);
    expect([s.count('a.run'), s.times('a', 'done')]).toEqual([3, [45]]);
  });
});

describe('condition', () => {
  test.each([
    [true, 'success'],
    ['enemy', 'success'],
    [false, 'failure'],
    [0, 'failure'],
    [null, 'failure'],
  ])('over %p it ends at once in %s', (x, outcome) => {
    expect(stage(bt.condition(key('x')), { x }).agent.outcome).toBe(outcome);
  });

  test('it reads the value as it is when its turn comes', () => {
    const s = stage(bt.sequence([bt.wait(10), bt.condition(key('x'))]), { x: true });
    s.bb.set('x', false);
    s.advance(10);
    expect(s.agent.outcome).toBe('failure');
  });

  test('it fails on an Observable that has not emitted, and lets it go', () => {
    const seen = source();
    expect([stage(bt.condition(seen.$)).agent.outcome, seen.open]).toEqual(['failure', 0]);
  });

  test('it reads a poll at once', () => {
    expect(stage(bt.condition({ poll: () => true, every: 100 })).agent.outcome).toBe('success');
  });
});

describe('wait', () => {
  test.each([0, 0.5, 100])('it succeeds after exactly %p ms', (ms) => {
    const s = stage(bt.wait(ms));
    s.advance(1000);
    expect([s.times('wait', 'done'), s.agent.outcome]).toEqual([[ms], 'success']);
  });

  test('a wait of Infinity holds until it is stopped', () => {
    const s = stage(bt.wait(Infinity));
    s.advance(1e12);
    expect(s.agent.state).toBe('running');
  });

  test('a function is read once, when the wait starts', () => {
    const s = stage(bt.forever(bt.wait(key('ms'))), { ms: 100 });
    s.bb.set('ms', 30);
    s.advance(140);
    expect(s.times('wait', 'done')).toEqual([100, 130]);
  });

  test('a range is drawn anew for each activation', () => {
    const s = stage(bt.repeat(bt.wait([50, 100]), { times: 30 }), {}, { world: { seed: 1 } });
    s.advance(3000);
    const starts = s.times('wait', 'initializing');
    const lengths = s.times('wait', 'done').map((end, i) => end - starts[i]);
    expect(lengths.filter((ms) => ms >= 50 && ms <= 100)).toHaveLength(30);
    expect(new Set(lengths).size).toBeGreaterThan(10);
  });
});

describe('waitUntil', () => {
  test('it succeeds at once when its guard holds', () => {
    expect(stage(bt.waitUntil(key('x')), { x: true }).agent.outcome).toBe('success');
  });

  test('it waits through falsy values, and succeeds on the first truthy one', () => {
    const s = stage(bt.waitUntil(key('x')), { x: false });
    s.bb.set('x', 0);
    expect(s.agent.state).toBe('running');
    s.bb.set('x', 1);
    expect(s.agent.outcome).toBe('success');
  });
});
