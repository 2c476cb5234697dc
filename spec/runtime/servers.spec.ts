import * as bt from 'rx-behavior-tree';
import { leaf, on, throws } from '../support/leaves.js';
import { emptyStage, stage } from '../support/stage.js';

const guard = () => bt.selector([on('alarm', leaf('fight')), leaf('idle')]);

describe('world.events', () => {
  test('it hears one node or state of every agent, of any tree, spawned before or after', () => {
    const { world, spawn } = emptyStage();
    const heard: string[] = [];
    const early = spawn(bt.defineTree({ alarm: false }, guard()), { id: 'early' });
    world.events({ node: 'fight', state: 'running' }).subscribe((e) => heard.push(`${e.agentId} ${e.state}`));
    world.events({ state: ['done'] }).subscribe((e) => heard.push(`${e.node.name} done`));
    spawn(bt.defineTree({ alarm: true }, guard()), { id: 'late' });
    early.bb.set('alarm', true);
    expect(heard).toEqual(['late running', 'idle done', 'early running']);
  });

  test('a misspelt state is refused', () => {
    expect(() => emptyStage().world.events({ state: 'runing' as any })).toThrow(/"running"/);
  });
});

test('world.stats counts agents, polled guards, timers, frame work, switches and errors', () => {
  const root = bt.parallel([
    guard(),
    bt.wait(500),
    bt.waitUntil({ poll: () => false }),
    bt.action(() => bt.RUNNING),
    bt.selector([leaf('broken', { run: throws(new Error('x')) }), leaf('rest')]),
  ]);
  const s = stage(root, { alarm: false });
  s.bb.set('alarm', true);
  s.takeErrors();
  expect(s.world.stats()).toEqual({
    agents: 1,
    polledGuards: 1,
    timers: 1,
    frameWork: 1,
    switches: 2,
    errors: 1,
  });
  s.agent.destroy();
  expect(s.world.stats()).toEqual({
    agents: 0,
    polledGuards: 0,
    timers: 0,
    frameWork: 0,
    switches: 2,
    errors: 1,
  });
});

describe('agent.wake', () => {
  test('it serves a low-frequency agent now', () => {
    const s = stage(guard(), { alarm: false }, { evaluation: 1000 });
    s.bb.set('alarm', true);
    expect(s.starts('fight')).toBe(0);
    s.agent.wake();
    expect(s.starts('fight')).toBe(1);
  });

  test('work that wakes its own agent does not loop', () => {
    const s: any = stage(
      leaf('a', { run: () => (s.agent.wake(), bt.RUNNING) }),
      {},
      { evaluation: 1000, start: false },
    );
    s.agent.start();
    expect(s.count('a.run')).toBe(2);
  });
});
