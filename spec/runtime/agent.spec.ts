import * as bt from 'rx-behavior-tree';
import { map } from 'rxjs';
import { collect, flush } from '../support/async.js';
import { endless, fails, leaf, on, pausable, succeeds, takes, throws } from '../support/leaves.js';
import { line, stage } from '../support/stage.js';

describe('commands', () => {
  test('with start: false, nothing runs until start()', () => {
    const s = stage(leaf('a'), {}, { start: false });
    s.frames();
    expect([s.agent.state, s.agent.outcome, s.calls]).toEqual(['none', undefined, []]);
    s.agent.start();
    expect(s.agent.state).toBe('running');
  });

  test('start runs a finished tree again, on the same blackboard', () => {
    const s = stage(succeeds('a', 10), { x: 0 });
    s.bb.set('x', 1);
    s.advance(10);
    s.agent.start();
    expect([s.agent.state, s.agent.outcome, s.bb.get('x')]).toEqual(['running', undefined, 1]);
  });

  test('start during a slow stop waits for that stop', () => {
    const s = stage(leaf('a', { stop: takes(100) }));
    s.agent.stop();
    s.agent.start();
    s.advance(100);
    expect(s.times('a', 'initializing')).toEqual([0, 100]);
  });

  test.each([
    ['start', 'running', []],
    ['resume', 'running', []],
    ['suspend', 'suspended', ['suspend']],
    ['stop', 'done', ['stop']],
    ['suspend', 'done', ['stop']],
    ['resume', 'done', ['stop']],
  ])('%s does nothing to an agent that is %s', (command, state, setUp) => {
    const s = stage(leaf('a'));
    for (const step of setUp) s.agent[step]();
    s.clear();
    s.agent[command]();
    expect([s.trace(), s.agent.state]).toEqual([[], state]);
  });

  test('of the requests made during suspend work, the last counts', () => {
    const s = stage(pausable('a', { suspend: takes(100) }));
    s.agent.suspend();
    s.agent.resume();
    s.agent.suspend();
    s.advance(500);
    expect([s.agent.state, s.count('a.resume')]).toEqual(['suspended', 0]);
  });

  test('stop resolves once the root is done, for every caller', async () => {
    const s = stage(leaf('a', { stop: takes(100) }));
    const resolved = jest.fn();
    s.agent.stop().then(resolved);
    s.agent.stop().then(resolved);
    await flush();
    expect(resolved).not.toHaveBeenCalled();
    s.advance(100);
    await flush();
    expect(resolved).toHaveBeenCalledTimes(2);
  });

  test.each([
    ['has not started', () => stage(leaf('a'), {}, { start: false })],
    ['has finished', () => stage(succeeds('a'))],
    ['throws in its stop', () => stage(leaf('a', { stop: throws(new Error('boom')) }))],
  ])('stop resolves for an agent that %s', async (_, make) => {
    const s = make();
    await expect(s.agent.stop()).resolves.toBeUndefined();
    s.takeErrors();
  });

  test('destroy resolves a stop that was waiting', async () => {
    const s = stage(leaf('a', { stop: endless }));
    const stopped = s.agent.stop();
    s.agent.destroy();
    await expect(stopped).resolves.toBeUndefined();
  });
});

describe('a destroyed agent', () => {
  function destroyed() {
    const s = stage(leaf('a'), {}, { id: 'ann' });
    s.agent.destroy();
    return s;
  }

  test.each(['start', 'suspend', 'resume'])('refuses %s, naming itself', (command) => {
    expect(() => destroyed().agent[command]()).toThrow(/ann.*destroyed|destroyed.*ann/s);
  });

  test('may be destroyed again', () => {
    const s = destroyed();
    s.agent.destroy();
    expect(s.count('a.stop')).toBe(1);
  });

  test('completes the streams of late subscribers at once', () => {
    expect(collect(destroyed().agent.events$).completed).toBe(true);
  });
});

describe('events', () => {
  test('an event names its agent, node and time', () => {
    const s = stage(bt.sequence([bt.wait(25, { name: 'nap' })], { name: 'day' }), {}, { id: 'ann' });
    s.advance(100);
    expect(s.eventsOf('nap', 'done')).toMatchObject([
      { agentId: 'ann', node: { name: 'nap', kind: 'wait', path: 'day/nap' }, time: 25, outcome: 'success' },
    ]);
  });

  test('streams outlast a finished tree, and complete after the last event of a destroy', () => {
    const s = stage(leaf('a'));
    const streams = [collect(s.agent.events$), collect(s.agent.node('a'))];
    s.agent.stop();
    expect(streams.map(({ completed }) => completed)).toEqual([false, false]);
    s.agent.start();
    s.agent.destroy();
    for (const { values, completed } of streams) {
      expect([values.filter(({ state }) => state === 'done').length, completed]).toEqual([2, true]);
    }
  });

  test('the cause of a pre-emption names the key, and is carried through a slow stop', () => {
    const s = stage(
      bt.selector([on('alarm', leaf('flee'), { name: 'danger' }), leaf('patrol', { stop: takes(100) })]),
      { alarm: false },
    );
    s.clear();
    s.bb.set('alarm', true);
    s.advance(100);
    const cause = { path: expect.stringContaining('danger'), keys: ['alarm'] };
    expect(s.eventsOf('patrol')).toMatchObject([{ cause }, { cause }]);
    expect(s.eventsOf('danger', 'initializing')).toMatchObject([{ cause: { keys: ['alarm'] } }]);
  });

  test('the cause of a stop by a guard names that guard and its key', () => {
    const s = stage(on('duty', leaf('patrol'), { name: 'onDuty' }), { duty: true });
    s.bb.set('duty', false);
    expect(s.eventsOf('patrol', 'stopping')).toMatchObject([{ cause: { path: 'onDuty', keys: ['duty'] } }]);
  });
});

describe('nodes and paths', () => {
  const twins = () =>
    stage(
      bt.parallel(
        [bt.sequence([leaf('step')], { name: 'left' }), bt.sequence([succeeds('step')], { name: 'right' })],
        { name: 'root' },
      ),
    );

  test('an unnamed node is numbered among the unnamed siblings of its kind', () => {
    const s = stage(bt.parallel([bt.wait(1), bt.action(endless), bt.wait(1, { name: 'nap' }), bt.wait(1)]));
    const paths = s.events.filter(({ state }) => state === 'initializing').map(({ node }) => node.path);
    expect(paths).toEqual([
      'parallel#0',
      'parallel#0/wait#0',
      'parallel#0/action#0',
      'parallel#0/nap',
      'parallel#0/wait#1',
    ]);
  });

  test('siblings with one name still have paths of their own', () => {
    const step = succeeds('step');
    const s = stage(bt.sequence([step, step]));
    expect(new Set(s.eventsOf('step').map(({ node }) => node.path)).size).toBe(2);
  });

  test('a node is found by its path', () => {
    const { agent } = twins();
    expect([agent.node('root/left/step').state, agent.node('root/right/step').outcome]).toEqual([
      'running',
      'success',
    ]);
  });

  test('a name that is not unique is refused, listing the paths', () => {
    expect(() => twins().agent.node('step')).toThrow(/root\/left\/step.*root\/right\/step/s);
  });

  test('an unknown name is refused, naming it', () => {
    expect(() => twins().agent.node('middle')).toThrow('middle');
  });

  test("a node's stream carries its own events, and its state and outcome are live", () => {
    const s = stage(bt.sequence([bt.wait(10), fails('a', 10)]));
    const node = s.agent.node('a');
    const seen = collect(node.pipe(map(line)));
    expect([node.state, node.outcome]).toEqual(['none', undefined]);
    s.advance(20);
    expect(seen.values).toEqual(['a initializing', 'a running', 'a stopping', 'a done(failure)']);
    expect([node.state, node.outcome]).toEqual(['done', 'failure']);
  });
});
