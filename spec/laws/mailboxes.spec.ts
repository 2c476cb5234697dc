import * as bt from 'rx-behavior-tree';
import { record, replay, restore, restoreAgent, snapshot, snapshotAgent } from 'rx-behavior-tree/persistence';
import { BehaviorSubject, Subject } from 'rxjs';
import { flush } from '../support/async.js';
import { leaf, on, succeeds } from '../support/leaves.js';
import { emptyStage, stage } from '../support/stage.js';

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);
const note = (seen: unknown[]) => bt.action<any>(({ blackboard }) => void seen.push(blackboard.get('it')));

describe.each<[string, (world: bt.World, send: () => void) => void]>([
  ['one by one', (_, send) => send()],
  ['in one batch', (world, send) => world.batch(send)],
])('T3. Of 2,500 inputs that come %s', (_, burst) => {
  test('T3: a consume loop takes each with no frame between', () => {
    const seen: number[] = [];
    const { world } = emptyStage();
    const { blackboard } = world.spawn(
      bt.defineTree<any>({ mail: [], it: 0 }, bt.forever(bt.consume('mail', note(seen), { into: 'it' }))),
    );
    burst(world, () => upTo(2500).forEach((item) => blackboard.push('mail', item)));
    expect(seen).toEqual(upTo(2500));
  });

  test('T3: a waitFor loop misses none, and replays', () => {
    const seen: number[] = [];
    const bus = new Subject<number>();
    const { world } = emptyStage();
    const tree = bt.defineTree<any>(
      { it: -1 },
      bt.forever(bt.sequence([bt.waitFor(bus, { into: 'it' }), note(seen)])),
    );
    world.spawn(tree, { id: 'a' });
    const recorder = record(world, { maxBytes: 1e9 });
    burst(world, () => upTo(2500).forEach((item) => bus.next(item)));
    const player = replay(recorder.take(), { trees: [tree] });
    player.run();
    expect([seen, player.world.agents.get('a')!.blackboard.get('it')]).toEqual([upTo(2500), 2499]);
  });
});

describe('T3. Loops that take inputs', () => {
  test('T3: a race of two waitFors misses nothing of a burst on both', () => {
    const seen: string[] = [];
    const [a, b] = [new Subject<string>(), new Subject<string>()];
    const either = bt.race([bt.waitFor(a, { into: 'it' }), bt.waitFor(b, { into: 'it' })]);
    const s = stage(bt.forever(bt.sequence([either, note(seen)])), { it: '' });
    s.world.batch(() => (a.next('a1'), b.next('b1'), b.next('b2'), a.next('a2')));
    expect(seen.sort()).toEqual(['a1', 'a2', 'b1', 'b2']);
  });

  test('T3: a value that comes on subscribing is no event', () => {
    const s = stage(bt.forever(bt.sequence([bt.waitFor(new BehaviorSubject(1)), succeeds('a')])));
    s.frames(2);
    expect(s.starts('a')).toBe(3);
  });

  test.each([false, true])(
    'T3: a loop that feeds itself gets about 1,000 rounds a frame (async: %p)',
    async (isAsync) => {
      let rounds = 0;
      const feed = ({ blackboard }) => void blackboard.push('mail', ++rounds);
      const { world } = emptyStage();
      const step = bt.action<any>(isAsync ? async (ctx) => (await null, feed(ctx)) : feed);
      world.spawn(bt.defineTree<any>({ mail: [0] }, bt.forever(bt.consume('mail', step))));
      await flush();
      world.advance(16);
      await flush();
      expect(Math.round(rounds / 100)).toBe(20);
    },
  );
});

describe('an item that is being served', () => {
  const worker = bt.defineTree<any>(
    { jobs: [], job: '', alarm: false },
    bt.selector([on('alarm', leaf('flee')), bt.forever(bt.consume('jobs', bt.wait(100), { into: 'job' }))]),
  );
  const shop = (count: number) => {
    const { world } = emptyStage();
    const board = world.blackboard({ jobs: ['A', 'B', 'C', 'D'] }, { name: 'shop' });
    return {
      world,
      board,
      agents: upTo(count).map((id) => world.spawn(worker, { id: `${id}`, shared: [board] })),
    };
  };

  test.each([
    [0, 1, 2],
    [2, 0, 1],
    [1, 2, 0],
  ])('returns to its old place (order %i, %i, %i), also across a save', (first, ...rest) => {
    const { world, agents } = shop(3);
    agents[first].blackboard.set('alarm', true);
    const copy = restore(snapshot(world), { trees: [worker], clock: 'manual' });
    for (const id of rest) copy.agents.get(`${id}`)!.blackboard.set('alarm', true);
    expect(copy.boards.get('shop')!.get('jobs')).toEqual(['A', 'B', 'C', 'D']);
  });

  test('returns to the board that it came from after share, also across a save', () => {
    const { world, agents } = shop(1);
    agents[0].share([world.blackboard({ jobs: [] }, { name: 'mill' })]);
    const copy = restore(snapshot(world), { trees: [worker], clock: 'manual' });
    copy.agents.get('0')!.destroy();
    expect(['shop', 'mill'].map((name) => copy.boards.get(name)!.get('jobs'))).toEqual([
      ['A', 'B', 'C', 'D'],
      [],
    ]);
  });

  test.each([false, true])(
    'stays behind when its agent moves to another world (suspended: %p)',
    (isSuspended) => {
      const { board, agents } = shop(1);
      if (isSuspended) agents[0].suspend();
      const data = snapshotAgent(agents[0]);
      agents[0].destroy();
      const { world: far } = emptyStage();
      const mill = far.blackboard({ jobs: ['X'] });
      const moved = restoreAgent(far, data, { trees: [worker], shared: [mill] });
      moved.resume();
      expect(moved.blackboard.get('job')).toBe('X');
      moved.destroy();
      expect([board.get('jobs'), mill.get('jobs')]).toEqual([['A', 'B', 'C', 'D'], ['X']]);
    },
  );
});
