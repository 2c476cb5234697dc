import * as bt from 'rx-behavior-tree';
import { NEVER, concat, map, of, startWith, take } from 'rxjs';
import { collect, source } from '../support/async.js';
import { instant, key, on } from '../support/leaves.js';
import { emptyStage, line } from '../support/stage.js';

describe('run', () => {
  test('it is cold: each subscription spawns an agent, and sees only that one', () => {
    const { world } = emptyStage();
    const events$ = bt.run(bt.wait(10), { world });
    expect(world.agents.size).toBe(0);
    const [first, second] = [collect(events$), collect(events$)];
    expect([world.agents.size, first.values.length, second.values.length]).toEqual([2, 2, 2]);
  });

  test.each([
    ['success', bt.sequence([bt.wait(10)], { name: 'root' })],
    ['failure', bt.invert(bt.wait(10), { name: 'root' })],
  ])("it completes after the root's %s, and leaves no agent", (outcome, root) => {
    const { world, advance } = emptyStage();
    const seen = collect(bt.run(root, { world }).pipe(map(line)));
    advance(10);
    expect([seen.values[0], seen.values.at(-1)]).toEqual(['root initializing', `root done(${outcome})`]);
    expect([seen.values.length, seen.completed, world.agents.size]).toEqual([8, true, 0]);
  });

  test('a tree that ends at once gives all its events on subscription', () => {
    const seen = collect(bt.run(bt.action(instant)));
    expect([seen.values.length, seen.completed]).toEqual([4, true]);
  });

  test('unsubscribing stops gracefully, and then leaves no agent', () => {
    const { world, advance } = emptyStage();
    const all = collect(world.events$.pipe(map(line)));
    bt.run(bt.lifecycle({ stop: bt.wait(100) }), { world })
      .subscribe()
      .unsubscribe();
    expect(world.agents.size).toBe(1);
    advance(100);
    expect(all.values.slice(-2)).toEqual(['wait done(success)', 'lifecycle done(stopped)']);
    expect(world.agents.size).toBe(0);
  });

  test('unsubscribing on the first event still pairs init with stop', () => {
    const { world } = emptyStage();
    const [init, stop] = [jest.fn(), jest.fn()];
    bt.run(bt.action({ init, stop }), { world }).pipe(take(1)).subscribe();
    expect([stop.mock.calls.length, world.agents.size]).toEqual([init.mock.calls.length, 0]);
  });

  test('it takes the options of a spawn', () => {
    const { world } = emptyStage();
    const look = bt.action<{ x: number; y: number }, string>(
      (ctx) => ctx.self === 'me' && ctx.blackboard.get('x') + ctx.blackboard.get('y') === 3,
    );
    const options = {
      world,
      id: 'ann',
      self: 'me',
      blackboard: { x: 1 },
      shared: [world.blackboard({ y: 2 })],
    };
    expect(collect(bt.run(bt.defineTree({ x: 0, y: 0 }, look), options)).values.at(-1)).toMatchObject({
      agentId: 'ann',
      outcome: 'success',
    });
  });

  test('a bare node takes its keys from the blackboard and the sensors given', () => {
    const node = bt.condition((bb: { x: number; y: number }) => bb.x + bb.y === 3);
    const seen = collect(bt.run(node, { blackboard: { x: 1 }, sensors: { y: of(2) } }));
    expect(seen.values.at(-1)?.outcome).toBe('success');
  });

  test('sensors are connected before the first choice, and let go at the end', () => {
    const { world } = emptyStage();
    const sensor = source<boolean>();
    const tree = bt.defineTree({ seen: false }, on('seen', bt.wait(100)));
    const seen = collect(bt.run(tree, { world, sensors: { seen: sensor.$.pipe(startWith(true)) } }));
    expect(seen.completed).toBe(false);
    sensor.next(false);
    expect([seen.completed, sensor.open]).toEqual([true, 0]);
  });

  test('sensors go on feeding a graceful stop', () => {
    const { world } = emptyStage();
    const sensor = source<boolean>();
    const tree = bt.defineTree({ parked: false }, bt.lifecycle({ stop: bt.waitUntil(key('parked')) }));
    bt.run(tree, { world, sensors: { parked: sensor.$ } })
      .subscribe()
      .unsubscribe();
    sensor.next(true);
    expect([world.agents.size, sensor.open]).toEqual([0, 0]);
  });

  test('an unknown sensor errors the stream, naming the key, and leaves no agent', () => {
    const { world } = emptyStage();
    const seen = collect(
      bt.run(bt.defineTree({ health: 1 }, bt.wait(1)), { world, sensors: { helth: NEVER } as never }),
    );
    expect([String(seen.error), world.agents.size]).toEqual([expect.stringContaining('helth'), 0]);
  });

  test('it completes when its world is destroyed', () => {
    const { world } = emptyStage();
    const seen = collect(bt.run(bt.wait(10), { world }));
    world.destroy();
    expect([seen.values.at(-1)?.outcome, seen.completed]).toEqual(['stopped', true]);
  });

  test('runs can be chained with RxJS operators', () => {
    const { world, advance } = emptyStage();
    const seen = collect(concat(bt.run(bt.wait(10), { world }), bt.run(bt.wait(20), { world })));
    advance(100);
    expect([seen.values.at(-1)?.time, seen.completed]).toEqual([30, true]);
  });

  test('with no world it runs in real time, and leaves no host timer', () => {
    jest.useFakeTimers();
    const seen = collect(bt.run(bt.wait(100)));
    jest.advanceTimersByTime(100);
    const timers = jest.getTimerCount();
    jest.useRealTimers();
    expect([seen.completed, timers]).toEqual([true, 0]);
  });
});
