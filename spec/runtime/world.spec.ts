import * as bt from 'rx-behavior-tree';
import { map } from 'rxjs';
import { collect, flush } from '../support/async.js';
import { endless, key, leaf, takes } from '../support/leaves.js';
import { emptyStage, line, stage } from '../support/stage.js';

const idle = bt.defineTree({ x: false }, bt.action({ name: 'a', stop: takes(100) }), { name: 'idler' });

describe('a world', () => {
  test('a tree has the name it was given', () => {
    expect(idle.name).toBe('idler');
  });

  test('spawn starts the agent, and lists it until it is destroyed', () => {
    const { world } = emptyStage();
    const agent = world.spawn(idle, { id: 'ann' });
    expect([agent.state, world.agents.get('ann') === agent]).toEqual(['running', true]);
    agent.destroy();
    expect(world.agents.size).toBe(0);
    expect(world.spawn(idle, { id: 'ann' }).state).toBe('running');
  });

  test('a duplicate id is refused, naming it, and the first agent is unharmed', () => {
    const { world } = emptyStage();
    const agent = world.spawn(idle, { id: 'ann' });
    expect(() => world.spawn(idle, { id: 'ann' })).toThrow('ann');
    expect([world.agents.get('ann') === agent, agent.state]).toEqual([true, 'running']);
  });

  test('an id that it makes never collides with one that was given', () => {
    const scout = emptyStage().world;
    const [, second] = [scout.spawn(idle), scout.spawn(idle)];
    const { world } = emptyStage();
    world.spawn(idle, { id: second.id });
    world.spawn(idle);
    world.spawn(idle);
    expect(world.agents.size).toBe(3);
  });

  test('events$ carries the events of every agent, old or new, from the moment of subscription', () => {
    const { world } = emptyStage();
    const ann = world.spawn(idle, { id: 'ann' });
    const seen = collect(world.events$.pipe(map((event) => `${event.agentId} ${event.state}`)));
    world.spawn(idle, { id: 'bob' });
    ann.stop();
    expect(seen.values).toEqual(['bob initializing', 'bob running', 'ann stopping']);
  });

  test('stop stops every agent side by side, and resolves with the last', async () => {
    const { world, advance } = emptyStage();
    const agents = [world.spawn(idle), world.spawn(idle)];
    const resolved = jest.fn();
    world.stop().then(resolved);
    await flush();
    expect(resolved).not.toHaveBeenCalled();
    advance(100);
    await flush();
    expect([resolved.mock.calls.length, ...agents.map((agent) => agent.outcome)]).toEqual([
      1,
      'stopped',
      'stopped',
    ]);
  });

  test('destroy ends every agent, then completes its streams', () => {
    const s = stage(leaf('a', { stop: endless }));
    const [events, errors] = [collect(s.world.events$), collect(s.world.errors$)];
    s.world.destroy();
    expect(events.values.map(line)).toEqual(['a stopping', 'a done(stopped)']);
    expect([events.completed, errors.completed, s.world.agents.size]).toEqual([true, true, 0]);
  });

  test('a destroyed world refuses a spawn', () => {
    const { world } = emptyStage();
    world.destroy();
    expect(() => world.spawn(idle)).toThrow(/destroyed/);
  });

  test('a batch that throws passes the error on, and its writes so far are acted on', () => {
    const s = stage(bt.waitUntil(key('x')), { x: false });
    const writes = () => {
      s.bb.set('x', true);
      throw new Error('boom');
    };
    expect(() => s.world.batch(writes)).toThrow('boom');
    expect(s.agent.outcome).toBe('success');
  });
});

describe('misuse from plain JavaScript', () => {
  test.each([
    ['clock', 'manaul'],
    ['seed', NaN],
    ['stopTimeout', -1],
    ['frameInterval', 0],
    ['frameInterval', NaN],
  ])('a world refuses a %s of %p', (option, value) => {
    expect(() => bt.createWorld({ [option]: value })).toThrow(option);
  });

  test.each(['frames', -1, NaN] as never[])(
    'an evaluation of %p is refused, at spawn and later',
    (evaluation) => {
      const { world } = emptyStage();
      expect(() => world.spawn(idle, { evaluation })).toThrow(/evaluation/);
      expect(world.agents.size).toBe(0);
      expect(() => (world.spawn(idle).evaluation = evaluation)).toThrow(/evaluation/);
    },
  );

  test.each([bt.wait(1), undefined])('spawn refuses what is no tree, and names defineTree (%#)', (tree) => {
    expect(() => emptyStage().world.spawn(tree as never)).toThrow(/defineTree/);
  });

  test.each([undefined, null, 3])('defineTree refuses defaults of %p', (defaults) => {
    expect(() => bt.defineTree(defaults as never, bt.wait(1))).toThrow(/defaults/);
  });
});
