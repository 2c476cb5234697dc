import * as bt from 'rx-behavior-tree';
import { restore, snapshot } from 'rx-behavior-tree/persistence';
import { NEVER } from 'rxjs';
import { flush } from '../support/async.js';
import { fails, leaf, on, succeeds } from '../support/leaves.js';
import { emptyStage, stage } from '../support/stage.js';

describe('R7. No livelock', () => {
  const sets = (name, value) => leaf(name, { run: (ctx) => (ctx.blackboard.set('toggle', value), NEVER) });
  const seesaw = () => bt.selector([on('toggle', sets('down', false)), sets('up', true)]);

  const startsOf = (s) => s.starts('up') + s.starts('down');
  const startsInNextFrame = (s) => -startsOf(s) + (s.frames(), startsOf(s));

  test('R7: an agent gets 1,000 restarts a frame, is reported after 100 such frames, and then gets one', () => {
    const s = stage(seesaw(), { toggle: false }, { id: 'dizzy' });
    expect([startsOf(s), startsInNextFrame(s)]).toEqual([1000, 1000]);
    s.frames(98);
    expect(s.takeErrors()).toEqual([]);
    expect([startsInNextFrame(s), startsInNextFrame(s)]).toEqual([1, 1]);
    s.frames(200);
    const errors = s.takeErrors();
    expect(errors).toMatchObject([{ agentId: 'dizzy' }]);
    expect(errors[0].message).toMatch(/Livelock.*selector.*toggle/);
    expect(s.world.agents.has('dizzy')).toBe(true);
  });

  test('R7: an outside write acts at once, and an agent that has settled has all its restarts again', () => {
    const root = bt.selector([on('alarm', leaf('flee')), seesaw()]);
    const s = stage(root, { toggle: false, alarm: false });
    s.frames(105);
    s.bb.set('alarm', true);
    expect([s.state('flee'), s.count('up.stop')]).toEqual(['running', s.count('up.init')]);
    s.frames(2);
    expect([s.takeErrors().length, s.world.stats().frameWork]).toEqual([1, 0]);
    s.bb.set('alarm', false);
    expect(startsInNextFrame(s)).toBe(1000);
  });

  test('R7: finite work finishes over the next frames, with no error', () => {
    const step = leaf('step', {
      init: ({ blackboard }) => blackboard.set('left', blackboard.get('left') - 1),
    });
    const s = stage(on('left', step, { restart: true } as never), { left: 2500 });
    s.frames(2);
    expect([s.starts('step'), s.agent.outcome]).toEqual([2500, 'failure']);
  });

  test('R7: async hooks that undo each other let the host have its turn', async () => {
    const later = (name, value) =>
      leaf(name, { init: async (ctx) => (await null, ctx.blackboard.set('toggle', value)) });
    const s = stage(bt.selector([on('toggle', later('down', false)), later('up', true)]), { toggle: false });
    await flush();
    expect(startsOf(s)).toBe(1000);
  });

  test('R7: so do those that undo each other and go on waiting', async () => {
    const waits = (name, value) =>
      leaf(name, { run: (ctx) => (ctx.blackboard.set('toggle', value), new Promise(() => {})) });
    const s = stage(bt.selector([on('toggle', waits('down', false)), waits('up', true)]), { toggle: false });
    await flush();
    expect(startsOf(s)).toBe(1000);
  });

  test('R7: the world goes on', () => {
    const { spawn, advance } = emptyStage();
    const bystander = spawn(bt.defineTree({}, bt.wait(100)));
    spawn(bt.defineTree({ toggle: false }, bt.sequence([bt.wait(50), seesaw()])));
    advance(100);
    expect(bystander.agent.outcome).toBe('success');
  });

  test('R7: two agents that upset each other through a shared key are slowed and reported', () => {
    const { world, frames, takeErrors } = emptyStage();
    const shared = [world.blackboard({ toggle: false })];
    const roots = [
      [on('toggle', sets('down', false)), leaf('idle')],
      [on('toggle', leaf('idle')), sets('up', true)],
    ];
    for (const branches of roots)
      world.spawn(bt.defineTree({ toggle: false }, bt.selector(branches)), { shared });
    frames(101);
    expect([takeErrors()[0]?.message, world.agents.size]).toEqual([expect.stringContaining('toggle'), 2]);
    const starts = jest.fn();
    world.events({ node: ['up', 'down', 'idle'], state: 'running' }).subscribe(starts);
    frames(10);
    expect(starts.mock.calls.length).toBeLessThanOrEqual(30);
  });

  test('R7: an agent that an observer restarts without end waits for the next frame', () => {
    const s = stage(succeeds('a'), {}, { id: 'a', start: false });
    const again = s.agent.events$.subscribe(({ state }) => state === 'done' && s.agent.start());
    s.agent.start();
    s.frames();
    again.unsubscribe();
    expect(s.starts('a')).toBe(2000);
  });

  test('R7: an agent that is out of restarts can be saved, suspended and destroyed', () => {
    const tree = bt.defineTree({ toggle: false }, seesaw());
    const s = emptyStage();
    s.world.spawn(tree, { id: 'a' });
    const copy = restore(snapshot(s.world), { trees: [tree], clock: 'manual' });
    copy.advance(16);
    expect(copy.stats().switches).toBeGreaterThan(990);
    const agent = copy.agents.get('a')!;
    agent.suspend();
    expect(agent.state).toBe('suspended');
    agent.resume();
    agent.destroy();
    expect(copy.stats()).toMatchObject({ agents: 0, frameWork: 0 });
  });

  test('R7: pre-emptions with outside input between them do not count', () => {
    const s = stage(bt.selector([on('x', leaf('a')), leaf('idle')]), { x: false });
    for (let i = 0; i < 3000; i++) s.bb.set('x', i % 2 === 0);
    expect(s.starts('a')).toBe(1500);
  });

  test('R7: pre-emptions at different world times do not count', () => {
    const s = stage(bt.forever(bt.selector([bt.cooldown(1, succeeds('a', 1)), leaf('idle')])));
    s.advance(3000);
    expect(s.outcomes('a')).toHaveLength(1500);
  });

  test.each([
    ['repeat', () => bt.repeat(bt.selector([fails('b'), succeeds('a')]), { times: 2000 })],
    ['retry', () => bt.retry(fails('a'), { attempts: 2000 })],
  ])('R7: the rounds of a counted %s do not count', (_, loop) => {
    expect(stage(loop()).starts('a')).toBe(2000);
  });

  test('R7: work through a finite queue does not count', () => {
    const take = leaf('take', {
      run: ({ blackboard }) => {
        const [job, ...queue] = blackboard.get('queue');
        blackboard.patch({ job, queue });
        return NEVER;
      },
    });
    const work = leaf('work', { run: (ctx) => (ctx.blackboard.set('job', null), NEVER) });
    const root = bt.selector([on('job', work), bt.when((bb: any) => bb.queue.length, take), leaf('idle')]);
    const s = stage(root, { job: null, queue: Array.from({ length: 1500 }, (_, i) => i + 1) });
    expect([s.starts('work'), s.state('idle')]).toEqual([1500, 'running']);
  });
});

test('R7: a crowd that writes at one world time is no cycle for the agent that watches it', () => {
  const { world, spawn, advance } = emptyStage();
  const shared = [world.blackboard({ door: false })];
  const watcher = spawn(
    bt.defineTree({ door: false }, bt.selector([on('door', leaf('look')), leaf('idle')])),
    { shared },
  );
  const swing = bt.action<any>(({ blackboard }) => blackboard.set('door', !blackboard.get('door')));
  const passer = bt.defineTree({ door: false }, bt.sequence([bt.wait(10), swing]));
  for (let i = 0; i < 2500; i++) world.spawn(passer, { shared });
  advance(10);
  expect(watcher.starts('look')).toBe(1250);
});
