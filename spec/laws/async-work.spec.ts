import * as bt from 'rx-behavior-tree';
import { record, replay, restoreAgent, snapshotAgent } from 'rx-behavior-tree/persistence';
import { NEVER, Observable, of, timer } from 'rxjs';
import { deferred, flush } from '../support/async.js';
import { key, leaf, on } from '../support/leaves.js';
import { emptyStage, stage } from '../support/stage.js';

describe('L4. The writes of cancelled work', () => {
  test.each<[string, (bb) => unknown]>([
    ['set', (bb) => bb.set('list', [1])],
    ['patch', (bb) => bb.patch({ list: [1] })],
    ['push', (bb) => bb.push('list', 1)],
    ['connect', (bb) => bb.connect('list', of([1]))],
  ])('L4: a late %s is dropped, and reported once for the node', async (_, write) => {
    const answer = deferred();
    const { spawn, takeErrors } = emptyStage();
    const tree = bt.defineTree(
      { list: [] },
      leaf('a', { run: (ctx) => answer.promise.then(() => write(ctx.blackboard)) }),
    );
    const actors = [spawn(tree), spawn(tree)];
    for (const { agent } of actors) void agent.stop();
    answer.resolve();
    await flush();
    expect(actors.map(({ bb }) => bb.get('list'))).toEqual([[], []]);
    expect(takeErrors().map(({ message }) => message)).toEqual([
      expect.stringMatching(/"list".*signal.*stop.*uninterruptible/),
    ]);
  });

  test('L4: those of a teardown and of an abort listener count', () => {
    const run = ({ blackboard, signal }) => {
      signal.addEventListener('abort', () => blackboard.push('log', 'abort'));
      return new Observable(() => () => void blackboard.push('log', 'teardown'));
    };
    const s = stage(leaf('a', { run }), { log: [] });
    void s.agent.stop();
    expect(s.bb.get('log')).toEqual(['teardown', 'abort']);
  });

  test('L4: those of a callback that finished work has left behind count', () => {
    const init = ({ blackboard, scheduler }) => void scheduler.schedule(() => blackboard.set('x', 1), 10);
    const s = stage(leaf('a', { init }), { x: 0 });
    void s.agent.stop();
    s.advance(10);
    expect(s.bb.get('x')).toBe(1);
  });

  test('L4: sleep takes world time, and rejects when the work is cancelled', async () => {
    const log: unknown[] = [];
    const run = async ({ sleep }) => {
      for (;;)
        log.push(
          await sleep(100).then(
            () => 'woke',
            ({ name }) => Promise.reject(log.push(name)),
          ),
        );
    };
    const s = stage(leaf('a', { run }));
    for (const ms of [99, 1, 50]) await (s.advance(ms), flush());
    void s.agent.stop();
    await flush();
    expect([log, s.world.stats().timers]).toEqual([['woke', 'AbortError'], 0]);
  });
});

describe('R3. An async hook that clears its own guard', () => {
  const clears =
    (after = async () => {}) =>
    async ({ blackboard }) => {
      await null;
      blackboard.set('job', 0);
      await after();
    };

  test.each<[string, bt.Hook<any, any>]>([
    ['after an await', clears()],
    ['before any await', async ({ blackboard }) => blackboard.set('job', 0)],
    [
      'and awaits what is resolved',
      clears(async () => {
        for (let count = 0; count < 200; count++) await null;
      }),
    ],
  ])('R3: %s ends in success', async (_, run) => {
    const s = stage(on('job', leaf('a', { run })), { job: 1 });
    await flush();
    expect([s.outcomes('a'), s.agent.outcome]).toEqual([['success'], 'success']);
  });

  test('R3: is not followed by its sibling', async () => {
    const s = stage(on('job', bt.sequence([leaf('a', { run: clears() }), leaf('b')])), { job: 1 });
    await flush();
    expect([s.outcomes('a'), s.starts('b'), s.agent.outcome]).toEqual([['success'], 0, 'failure']);
  });

  test('R3: and goes on waiting is stopped, with the key as the cause', async () => {
    const s = stage(on('job', leaf('a', { run: clears(() => new Promise(() => {})) })), { job: 1 });
    await flush();
    expect(s.eventsOf('a').at(-1)).toMatchObject({ outcome: 'stopped', cause: { keys: ['job'] } });
  });

  test('R3: holds up no other branch, and no write from outside', () => {
    const run = async ({ blackboard }) => (blackboard.set('job', 0), new Promise(() => {}));
    const root = bt.waitAll([
      bt.waitUntil((bb: any) => !bb.job, { name: 'other' }),
      on('job', leaf('a', { run })),
    ]);
    const s = stage(root, { job: 1 });
    expect([s.state('other'), s.state('a')]).toEqual(['done', 'running']);
    s.bb.set('job', false);
    expect(s.state('a')).toBe('done');
  });

  test('R3: is not taken for one that has written nothing', () => {
    const tree = bt.defineTree(
      { job: 1 },
      bt.when(
        key('job'),
        bt.action(async () => {}),
      ),
    );
    const { world } = emptyStage();
    const data = snapshotAgent(world.spawn(tree));
    world.batch(() => restoreAgent(world, data, { trees: [tree], id: 'copy' }).blackboard.set('job', 0));
    expect(world.agents.get('copy')!.outcome).toBe('failure');
  });

  test.each([async () => {}, () => new Promise<void>(() => {})])(
    'R3: replays as it ran (%#)',
    async (after) => {
      const tree = bt.defineTree({ job: 1 }, bt.when(key('job'), bt.action(clears(after))));
      const { world } = emptyStage();
      const agent = world.spawn(tree, { id: 'a', start: false });
      const recorder = record(world);
      agent.start();
      await flush();
      const player = replay(recorder.take(), { trees: [tree] });
      player.run();
      expect(player.world.agents.get('a')!.outcome).toBe(agent.outcome);
    },
  );
});

describe('L3. Nothing that did not run is a success', () => {
  test('L3: a Promise of RUNNING has the hook called again next frame', async () => {
    let calls = 0;
    const s = stage(bt.action(async () => (++calls < 3 ? bt.RUNNING : bt.SUCCESS)));
    for (const expected of [1, 2, 3]) {
      await flush();
      expect([calls, s.agent.state]).toEqual([expected, expected < 3 ? 'running' : 'done']);
      s.frames();
    }
  });

  test('L3: a Promise of an Observable is waited for, unless the work has been cancelled', async () => {
    const run = async ({ scheduler }) => timer(10, scheduler);
    const [kept, stopped] = [stage(leaf('a', { run })), stage(leaf('a', { run }))];
    void stopped.agent.stop();
    await flush();
    expect([kept.agent.state, stopped.world.stats().timers]).toEqual(['running', 0]);
    kept.advance(10);
    expect(kept.agent.outcome).toBe('success');
  });

  test.each<[string, () => unknown]>([
    ['an async generator', async function* () {}],
    ['an object with subscribe', () => ({ subscribe() {} })],
    ['a Promise of one', async () => ({ subscribe() {} })],
    ['an Observable of Observables', () => of(NEVER)],
    ['an Observable of a node', () => of(bt.wait(1))],
  ])('L3: %s is reported, and fails the node', async (_, run) => {
    const s = stage(bt.action(run as never));
    await flush();
    expect([s.agent.outcome, s.takeErrors().length]).toEqual(['failure', 1]);
  });
});
