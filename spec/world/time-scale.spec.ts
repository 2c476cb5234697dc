import * as bt from 'rx-behavior-tree';
import { incrementalSaver, record, replay } from 'rx-behavior-tree/persistence';
import { timer, VirtualTimeScheduler } from 'rxjs';
import { collect, deferred, flush } from '../support/async.js';
import { leaf, on } from '../support/leaves.js';
import { manualWorld, restored, saved } from '../support/persistence.js';
import { stage } from '../support/stage.js';

const doneAt = (s) => collect(s.world.events({ node: 'task', state: 'done' })).values;

describe('agent.timeScale', () => {
  test.each<[string, bt.Node<any>]>([
    ['a wait', bt.wait(100)],
    ['an RxJS timer', bt.action((ctx) => timer(100, ctx.scheduler))],
    ['a cooldown', bt.sequence([1, 2].map(() => bt.retry(bt.cooldown(100, bt.wait(0), { tag: 'rest' }))))],
    ['a debounced guard', bt.waitUntil(() => true, { holdFor: 100 })],
    ['a mounted node', bt.action(() => bt.wait(100))],
  ])('stretches %s that is under way, and freezing holds it', (_, node) => {
    const s = stage(bt.sequence([node], { name: 'task' }));
    const done = doneAt(s);
    for (const [ms, scale] of [
      [40, 0.5],
      [40, 0],
      [5000, 2],
    ]) {
      s.advance(ms);
      s.agent.timeScale = scale;
    }
    s.advance(100);
    expect(done.map(({ time }) => time)).toEqual([5100]);
  });

  test('scales ctx.dt and ctx.now, and no other agent', () => {
    const seen: number[][] = [];
    const s = stage(bt.action(({ dt, now }) => (seen.push([dt, now]), bt.RUNNING)));
    s.spawn(s.tree);
    s.agent.timeScale = 0.25;
    s.advance(16);
    expect(seen.slice(2)).toEqual([
      [4, 4],
      [16, 16],
    ]);
  });

  describe.each(['events', 30] as const)(
    'with a write that waits for the end of a freeze (%s)',
    (evaluation) => {
      const tree = bt.defineTree(
        { alarm: false },
        bt.waitUntil((bb) => bb.alarm),
      );
      const ending = (world) => {
        const { values } = collect<bt.LifecycleEvent>(world.events({ state: 'done' }));
        return () => values.map(({ time, cause }) => [time >= 100, cause?.keys]);
      };
      const unfreeze = (world) => ((world.agents.get('ann').timeScale = 1), world.advance(30));
      function frozen() {
        const { world } = manualWorld();
        const agent = world.spawn(tree, { id: 'ann', evaluation });
        agent.events$.subscribe();
        agent.timeScale = 0;
        agent.blackboard.set('alarm', true);
        world.advance(100);
        return world;
      }

      test('a restored agent waits too', () => {
        const { world } = restored(saved(frozen()), { trees: [tree] });
        const ended = ending(world);
        expect(world.agents.get('ann')!.state).toBe('running');
        unfreeze(world);
        expect(ended()).toEqual([[true, ['alarm']]]);
      });

      test('a recording that begins meanwhile replays the reaction', () => {
        const world = frozen();
        const recorder = record(world);
        unfreeze(world);
        const run = replay(recorder.take(), { trees: [tree] });
        const ended = ending(run.world);
        run.run();
        expect(ended()).toEqual([[true, ['alarm']]]);
      });
    },
  );

  test('gives the right dt after an incremental save during which frozen frames have passed', () => {
    const seen: number[] = [];
    const tree = bt.defineTree(
      {},
      bt.action(({ dt }) => (seen.push(dt), bt.RUNNING)),
    );
    const { world } = manualWorld();
    world.spawn(tree, { id: 'ann' }).timeScale = 0;
    const save = incrementalSaver(world).save()[Symbol.iterator]();
    // The first slice runs out of time before it has reached the agent.
    const clock = jest.spyOn(performance, 'now').mockReturnValueOnce(0).mockReturnValue(1000);
    const first = save.next().value;
    clock.mockRestore();
    world.advance(1000);
    const copy = restored([first, ...{ [Symbol.iterator]: () => save }], { trees: [tree] }).world;
    copy.agents.get('ann')!.timeScale = 1;
    copy.advance(16);
    expect(seen.at(-1)).toBe(16);
  });

  test('is saved, and replayed', () => {
    const tree = bt.defineTree({}, bt.wait(100, { name: 'task' }));
    const { world } = manualWorld();
    const agent = world.spawn(tree, { id: 'ann' });
    const recorder = record(world);
    world.advance(50);
    agent.timeScale = 0;
    const copy = restored(saved(world), { trees: [tree], elapsed: 1000 }).world;
    const [first, second] = [world, copy].map((it) => {
      const done = doneAt({ world: it });
      it.agents.get('ann')!.timeScale = 0.5;
      it.advance(500);
      return done[0].time;
    });
    const run = replay(recorder.take(), { trees: [tree] });
    const replayed = doneAt(run);
    run.run();
    expect([first, second, replayed[0].time]).toEqual([150, 1150, 150]);
  });

  test.each([-1, NaN, Infinity, '2'])('refuses %p', (scale) => {
    expect(() => (stage(leaf('a')).agent.timeScale = scale as number)).toThrow(/timeScale/);
  });
});

describe.each(['agent', 'world'])('a frozen %s', (which) => {
  test('calls no hook for a frame, a write or a result, and catches up on thawing', async () => {
    const reply = deferred();
    const s = stage(
      bt.parallel([
        leaf('busy', { run: () => bt.RUNNING }),
        bt.selector([on('alarm', leaf('fight')), leaf('idle')]),
        bt.sequence([leaf('ask', { run: () => reply.promise }), leaf('thank')]),
      ]),
      { alarm: false },
    );
    s.clear();
    s[which].timeScale = 0;
    s.bb.set('alarm', true);
    reply.resolve();
    await flush();
    s.advance(100);
    expect(s.calls).toEqual([]);
    s[which].timeScale = 1;
    expect([s.state('fight'), s.state('thank')]).toEqual(['running', 'running']);
  });

  test('can still be destroyed, and world.stop() thaws it', async () => {
    const s = stage(bt.lifecycle({ stop: bt.wait(10) }));
    const other = s.spawn(s.tree).agent;
    s[which].timeScale = 0;
    other.destroy();
    const stopped = s.world.stop();
    s.advance(10);
    await stopped;
    expect([other.state, s.agent.state]).toEqual(['done', 'done']);
  });
});

test('world.timeScale scales advance, and a real-time clock', () => {
  const { world } = manualWorld();
  world.timeScale = 2;
  world.advance(50);
  const host = new VirtualTimeScheduler();
  const live = bt.createWorld({ clock: host });
  const seen: number[][] = [];
  live.spawn(
    bt.defineTree({}, bt.sequence([bt.wait(100), bt.action(({ now }) => void seen.push([now, host.now()]))])),
  );
  for (const [at, scale] of [
    [20, 0],
    [1000, 4],
  ])
    host.schedule(() => (live.timeScale = scale), at);
  host.flush();
  expect([world.now, seen]).toEqual([100, [[100, 1020]]]);
});

test('advance with a step gives the result of that many small steps, and skips the empty ones', () => {
  const play = (advance) => {
    const calls: number[][] = [];
    const note = bt.action({
      memory: () => ({ left: 3 }),
      run: ({ now, dt, memory }) => (calls.push([now, dt]), --memory.left ? bt.RUNNING : true),
    });
    const { world } = manualWorld();
    world.spawn(bt.defineTree({}, bt.forever(bt.sequence([bt.wait([500, 900]), note]))));
    advance(world);
    return [calls, world.now];
  };
  const bySteps = play((world) => [...Array(625).fill(16), 5].forEach((ms) => world.advance(ms)));
  expect(play((world) => world.advance(10_005, { step: 16 }))).toEqual(bySteps);

  const { world } = manualWorld();
  world.advance(1e15, { step: 1 });
  expect(world.now).toBe(1e15);
});
