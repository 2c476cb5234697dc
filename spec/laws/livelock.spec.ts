import * as bt from 'rx-behavior-tree';
import { NEVER } from 'rxjs';
import { fails, leaf, on, succeeds } from '../support/leaves.js';
import { emptyStage, stage } from '../support/stage.js';

describe('R7. No livelock', () => {
  const sets = (name, value) => leaf(name, { run: (ctx) => (ctx.blackboard.set('toggle', value), NEVER) });
  const seesaw = () => bt.selector([on('toggle', sets('down', false)), sets('up', true)]);

  test('R7: an agent that pre-empts itself without end is destroyed, naming the nodes and keys', () => {
    const s = stage(seesaw(), { toggle: false }, { id: 'dizzy' });
    const errors = s.takeErrors();
    expect(errors).toMatchObject([{ agentId: 'dizzy' }]);
    expect(errors[0].message).toMatch(/toggle/);
    expect(errors[0].message).toMatch(/selector/);
    expect(s.world.agents.has('dizzy')).toBe(false);
    expect(s.count('up.stop')).toBe(s.count('up.init'));
  });

  test('R7: the world goes on', () => {
    const { spawn, advance, takeErrors } = emptyStage();
    const bystander = spawn(bt.defineTree({}, bt.wait(100)));
    spawn(bt.defineTree({ toggle: false }, bt.sequence([bt.wait(50), seesaw()])));
    advance(100);
    expect([takeErrors().length, bystander.agent.outcome]).toEqual([1, 'success']);
  });

  test('R7: two agents that upset each other through a shared key are caught', () => {
    const { world, spawn, takeErrors } = emptyStage();
    const shared = [world.blackboard({ toggle: false })];
    spawn(bt.defineTree({ toggle: false }, bt.selector([on('toggle', sets('down', false)), leaf('idle')])), {
      shared,
    });
    spawn(bt.defineTree({ toggle: false }, bt.selector([on('toggle', leaf('idle')), sets('up', true)])), {
      shared,
    });
    expect(takeErrors()[0]?.message).toContain('toggle');
    expect(world.agents.size).toBeLessThan(2);
  });

  test('R7: an agent that an observer restarts without end is destroyed', () => {
    const s = stage(succeeds('a'), {}, { start: false });
    let restarts = 0;
    s.agent.events$.subscribe(
      ({ state }) => state === 'done' && ++restarts < 50_000 && s.world.agents.size && s.agent.start(),
    );
    s.agent.start();
    expect([s.takeErrors().length, s.world.agents.size]).toEqual([1, 0]);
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
