import * as bt from 'rx-behavior-tree';
import { record, reload, replay, restore, snapshot } from 'rx-behavior-tree/persistence';
import { NEVER } from 'rxjs';
import { survivorsOf } from '../support/memory.js';
import { emptyStage } from '../support/stage.js';

const nap = bt.defineTree({ x: 0 }, bt.wait(10));
const idsOf = (world: bt.World) => [...world.agents.keys()];

describe('an agent', () => {
  test('with no id leaves the world when it has finished, and comes back if it is started', () => {
    const { world } = emptyStage();
    const [unnamed] = [
      world.spawn(nap),
      world.spawn(nap, { id: 'named' }),
      world.spawn(nap, { start: false }),
    ];
    world.advance(10);
    expect(idsOf(world)).toEqual(['named', 'agent-2']);
    unnamed.start();
    expect([idsOf(world), unnamed.state]).toEqual([['named', 'agent-2', 'agent-1'], 'running']);
  });

  test('with no id stays for as long as a sensor is connected to it', () => {
    const { world } = emptyStage();
    const agent = world.spawn(nap);
    const sensor = agent.blackboard.connect('x', NEVER);
    world.advance(10);
    expect(world.agents.size).toBe(1);
    sensor.unsubscribe();
    expect(world.agents.size).toBe(0);
    agent.blackboard.connect('x', NEVER);
    expect(world.agents.size).toBe(1);
  });

  test('that has left is collected, even from a shared board', async () => {
    const { world } = emptyStage();
    const shared = [world.blackboard({ x: 1 })];
    const tree = bt.defineTree(
      { x: 0 },
      bt.when((bb) => bb.x, bt.wait(10)),
    );
    const references = [1, 2, 3].map(() => new WeakRef(world.spawn(tree, { shared })));
    world.advance(10);
    expect([await survivorsOf(references), shared[0].get('x')]).toEqual([0, 1]);
  });

  test('that has left, but is still held, sees a reload and the end of its world', () => {
    const { world } = emptyStage();
    const agent = world.spawn(nap);
    const complete = jest.fn();
    agent.events$.subscribe({ complete });
    world.advance(10);
    reload(world, nap, bt.defineTree({ x: 0, y: 5 }, bt.wait(10)));
    expect([agent.blackboard.get('y' as never), world.agents.size]).toEqual([5, 0]);
    world.destroy();
    expect(complete).toHaveBeenCalled();
    expect(() => agent.start()).toThrow('destroyed');
  });

  test('is still unnamed after a restore', () => {
    const { world } = emptyStage();
    world.spawn(nap);
    const copy = restore(snapshot(world), { trees: [nap], clock: 'manual' });
    copy.advance(10);
    expect(copy.agents.size).toBe(0);
  });

  test('can be destroyed and spawned again under its id in one batch, and that replays', () => {
    const log: string[] = [];
    const tree = bt.defineTree(
      { life: 0 },
      bt.action<{ life: number }>({
        init: ({ blackboard }) => void log.push(`init ${blackboard.get('life')}`),
        stop: ({ blackboard }) => (log.push(`stop ${blackboard.get('life')}`), blackboard.set('life', -1)),
      }),
    );
    const { world } = emptyStage();
    world.spawn(tree, { id: 'a' });
    const recorder = record(world);
    world.batch(() => {
      world.agents.get('a')!.destroy();
      world.spawn(tree, { id: 'a', blackboard: { life: 1 } });
    });
    const player = replay(recorder.take(), { trees: [tree] });
    player.run();
    expect(log).toEqual(['init 0', 'stop 0', 'init 1']);
    for (const each of [world, player.world])
      expect([...each.agents.values()].map((agent) => [agent.state, agent.blackboard.get('life')])).toEqual([
        ['running', 1],
      ]);
  });

  test('that comes back during a recording replays with the values that it has by then', () => {
    const { world } = emptyStage();
    const agent = world.spawn(nap);
    world.advance(10);
    const recorder = record(world);
    for (const x of [1, 2]) {
      world.advance(10);
      agent.blackboard.set('x', x);
      agent.start();
    }
    const player = replay(recorder.take(), { trees: [nap] });
    player.run();
    expect(player.world.agents.get(agent.id)!.blackboard.get('x')).toBe(2);
  });
});

describe('a shared board', () => {
  test('with a name stays until it is destroyed, and one without goes when nothing uses it', async () => {
    const { world } = emptyStage();
    world.blackboard({ x: 500 }, { name: 'bank' });
    world.blackboard({ x: 0 });
    const copy = restore(snapshot(world), { trees: [], clock: 'manual' });
    await survivorsOf([]);
    for (const { boards } of [world, copy]) expect([...boards.keys()]).toEqual(['bank']);
  });

  test('that is destroyed ends its streams and takes no new agents, and its agents keep its keys', () => {
    const { world } = emptyStage();
    const bank = world.blackboard({ x: 500 }, { name: 'bank' });
    const agent = world.spawn(nap, { shared: [bank] });
    const complete = jest.fn();
    bank.select('x').subscribe({ complete });
    bank.destroy();
    expect([world.boards.size, complete.mock.calls.length, agent.blackboard.get('x')]).toEqual([0, 1, 500]);
    expect(() => world.spawn(nap, { shared: [bank] })).toThrow('is destroyed');
  });
});
