import { AsyncLocalStorage } from 'node:async_hooks';
import * as bt from 'rx-behavior-tree';
import { record, replay } from 'rx-behavior-tree/persistence';
import { timer } from 'rxjs';
import { host } from '../support/host.js';

const mark = (times: number[]) => bt.action(({ now }) => void times.push(now));

describe('T1. After a stall', () => {
  test.each([
    [150, [50, 550]],
    [151, [151, 651]],
    [9000, [9000, 9500]],
  ])('T1: a host that wakes at %i ms for a timer of 50 gives %j', (late, expected) => {
    const { state, wake, world } = host();
    const times: number[] = [];
    world.spawn(bt.defineTree({}, bt.sequence([bt.wait(50), mark(times), bt.wait(500), mark(times)])));
    state.time = late;
    wake();
    wake();
    expect(times).toEqual(expected);
  });

  test('T1: a loop does not make up for the rounds that it has lost', () => {
    const { state, wake, world } = host();
    const times: number[] = [];
    world.spawn(bt.defineTree({}, bt.forever(bt.sequence([bt.wait(100), mark(times)]))));
    state.time = 60_000;
    wake();
    wake();
    expect(times).toEqual([60_000, 60_100]);
  });

  test('T1: a wait that a write begins before the overdue timers have fired lasts its whole length', () => {
    const { state, wake, world } = host();
    const times: number[] = [];
    const root = bt.parallel([
      bt.wait(10),
      bt.sequence([bt.waitUntil((bb: any) => bb.go), bt.wait(500), mark(times)]),
    ]);
    const agent = world.spawn(bt.defineTree({ go: false }, root));
    state.time = 1000;
    agent.blackboard.set('go', true);
    wake();
    wake();
    expect(times).toEqual([1500]);
  });

  test('T1: so does one that follows a hook which blocked the host, and all of it replays', () => {
    const { state, wake, world } = host();
    const times: number[] = [];
    const blocks = bt.action(() => void (state.time += 600));
    const main = bt.sequence([bt.wait(50), blocks, bt.wait(500), mark(times)]);
    const tree = bt.defineTree({}, bt.parallel([main, bt.wait(60)]));
    world.spawn(tree, { id: 'a' });
    const recorder = record(world);
    for (let count = 0; count < 3; count++) wake();
    const player = replay(recorder.take(), { trees: [tree] });
    player.run();
    expect([times, player.world.now, player.world.agents.get('a')!.outcome]).toEqual([
      [1150],
      1150,
      'success',
    ]);
  });
});

test('T1: in a real-time world, an operator that takes a Date works with ctx.scheduler', () => {
  jest.useFakeTimers({ now: new Date('2030-01-01') });
  const until = bt.action(({ scheduler }) => timer(new Date('2030-01-01T00:01Z'), scheduler));
  const agent = bt.createWorld().spawn(bt.defineTree({}, until));
  const states = [59_999, 1].map((ms) => (jest.advanceTimersByTime(ms), agent.state));
  jest.useRealTimers();
  expect(states).toEqual(['running', 'done']);
});

test("T1: a timer does not run in the AsyncLocalStorage context of the request that set the host's", async () => {
  const storage = new AsyncLocalStorage<string>();
  const seen = await new Promise((resolve) => {
    const tree = bt.defineTree(
      {},
      bt.delay(
        1,
        bt.action(() => resolve(storage.getStore())),
      ),
    );
    storage.run('request', () => bt.createWorld().spawn(tree));
  });
  expect(seen).toBeUndefined();
});
