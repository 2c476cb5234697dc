import * as bt from 'rx-behavior-tree';
import { record, reload, replay } from 'rx-behavior-tree/persistence';
import { NEVER, Subject, of, range, take, tap, throwError } from 'rxjs';
import { collect } from '../support/async.js';
import { manualWorld } from '../support/persistence.js';

const slow = (name: string) => bt.lifecycle({ name, stop: bt.wait(100) });

function modes(options = {}, nodeOf: (mode: string) => any = slow) {
  const { world } = manualWorld();
  const mode$ = new Subject<string>();
  const project = jest.fn(nodeOf);
  const events$ = mode$.pipe(bt.handoverMap(project, { world, ...options }));
  return { world, mode$, project, events$ };
}

const roots = ({ values }) =>
  values
    .filter(({ node, state }) => !node.path.includes('/') && (state === 'running' || state === 'done'))
    .map(({ time, node, state, outcome }) => `${time} ${node.name} ${outcome ?? state}`);

describe('handoverMap', () => {
  test('it waits for the old tree to be done, and then starts only the latest, under the same id', () => {
    const { world, mode$, project, events$ } = modes({ id: 'ann' });
    const seen = collect(events$);
    for (const mode of ['walk', 'run', 'swim']) mode$.next(mode);
    world.advance(500);
    expect(roots(seen)).toEqual(['0 walk running', '100 walk stopped', '100 swim running']);
    expect([project.mock.calls, [...world.agents.keys()]]).toEqual([[['walk'], ['swim']], ['ann']]);
  });

  test('undefined runs nothing, and a tree that ends by itself leaves the stream open', () => {
    const { world, mode$, events$ } = modes({}, (name) => (name ? bt.wait(10, { name }) : undefined));
    const seen = collect(events$);
    for (const mode of ['a', '', 'b']) mode$.next(mode);
    world.advance(50);
    expect(roots(seen)).toEqual(['0 a running', '0 a stopped', '0 b running', '10 b success']);
    expect([seen.completed, world.agents.size]).toEqual([false, 0]);
  });

  test('it completes once its source has, and the last tree is done', () => {
    const { world } = manualWorld();
    const seen = collect(of('a', 'b').pipe(bt.handoverMap((name) => bt.wait(10, { name }), { world })));
    expect(seen.completed).toBe(false);
    world.advance(10);
    expect([roots(seen).at(-1), seen.completed]).toEqual(['10 b success', true]);
  });

  test('a mode that a tree sets as it starts stops that tree', () => {
    const { world, mode$, events$ } = modes({}, (name) =>
      bt.lifecycle({
        name,
        init: bt.action(() => void (name === 'a' && mode$.next('b'))),
        stop: bt.wait(100),
      }),
    );
    const seen = collect(events$);
    mode$.next('a');
    world.advance(100);
    expect(roots(seen).slice(-2)).toEqual(['100 a stopped', '100 b running']);
  });

  test('unsubscribing stops the running tree gracefully, and starts no other', () => {
    const onDone = jest.fn();
    const { world, mode$, project, events$ } = modes({ onDone });
    const subscription = events$.subscribe();
    mode$.next('a');
    mode$.next('b');
    subscription.unsubscribe();
    expect([mode$.observed, onDone.mock.calls]).toEqual([false, []]);
    world.advance(100);
    expect([project.mock.calls.length, onDone.mock.calls, world.agents.size]).toEqual([1, [['stopped']], 0]);
  });

  test('a synchronous source is ended when the subscriber leaves', () => {
    const made = jest.fn();
    range(0, 100)
      .pipe(
        tap(made),
        bt.handoverMap(() => bt.action(() => true)),
        take(1),
      )
      .subscribe();
    expect(made).toHaveBeenCalledTimes(1);
  });

  test.each([false, true])('until ends the whole stream after the clean-up (source complete: %s)', (ends) => {
    const until = new Subject<void>();
    const { world, mode$, events$ } = modes({ until });
    const seen = collect(events$);
    mode$.next('a');
    mode$.next('b');
    if (ends) mode$.complete();
    until.next();
    mode$.next('c');
    world.advance(500);
    expect([roots(seen), seen.completed]).toEqual([['0 a running', '100 a stopped'], true]);
  });

  test('it completes with its world, even during a hand-over', () => {
    const { world, mode$, events$ } = modes();
    const seen = collect(events$);
    mode$.next('a');
    mode$.next('b');
    world.destroy();
    expect([seen.error, seen.completed]).toEqual([undefined, true]);
  });

  test('an error of the source is passed on, and the tree stops gracefully', () => {
    const { world, mode$, events$ } = modes();
    const seen = collect(events$);
    mode$.next('a');
    mode$.error('lost');
    expect([seen.error, world.agents.size]).toEqual(['lost', 1]);
    world.advance(100);
    expect(world.agents.size).toBe(0);
  });

  test('a reload of the running tree is no hand-over', () => {
    const [first, second] = ['a', 'b'].map((name) => bt.defineTree({}, slow(name)));
    const { world, mode$, project, events$ } = modes({}, () => first);
    const seen = collect(events$);
    mode$.next('x');
    reload(world, first, second);
    world.advance(100);
    expect([roots(seen).at(-1), project.mock.calls.length]).toEqual(['100 b running', 1]);
  });

  test('a hand-over is replayed', () => {
    const trees = ['a', 'b'].map((name) => bt.defineTree({}, slow(name)));
    const { world, mode$, events$ } = modes({ id: 'ann' }, (mode) => trees['ab'.indexOf(mode)]);
    const recorder = record(world);
    const seen = collect(events$);
    for (const mode of 'aba') {
      mode$.next(mode);
      world.advance(150);
    }
    const player = replay(recorder.take(), { trees });
    const replayed = collect(player.world.events$);
    player.run();
    expect([roots(seen).length, roots(replayed)]).toEqual([5, roots(seen)]);
  });

  test('bad arguments are refused', () => {
    expect(() => bt.handoverMap(slow, { wrld: 1 } as any)).toThrow(/handoverMap has no option "wrld"/);
    expect(() => bt.handoverMap(slow('a') as any)).toThrow(/must be a function, but is a node/);
    expect(String(collect(of(1).pipe(bt.handoverMap(() => 5 as any))).error)).toMatch(/but is 5/);
  });
});

describe('waiting for the clean-up of run', () => {
  test('onDone is called once the agent has gone, though the subscriber left first', () => {
    const { world } = manualWorld();
    const calls: unknown[] = [];
    const onDone = (outcome) => calls.push([world.now, outcome, world.agents.size]);
    bt.run(slow('a'), { world, onDone }).subscribe().unsubscribe();
    bt.run(bt.wait(200), { world, onDone }).subscribe();
    world.advance(500);
    expect(calls).toEqual([
      [100, 'stopped', 1],
      [200, 'success', 0],
    ]);
  });

  test('until stops the agent, and the stream goes on to its done', () => {
    const { world } = manualWorld();
    const seen = collect(bt.run(slow('a'), { world, until: of(1) }));
    world.advance(100);
    expect([roots(seen), seen.completed]).toEqual([['0 a running', '100 a stopped'], true]);
  });

  test('until is let go at the end, passes its error on, and must be an Observable', () => {
    const until = new Subject<void>();
    bt.run(
      bt.action(() => true),
      { until },
    ).subscribe();
    expect(until.observed).toBe(false);
    expect(collect(bt.run(bt.action({}), { until: throwError(() => 'x') })).error).toBe('x');
    expect(() => bt.run(slow('a'), { until: 5 as unknown as typeof NEVER })).toThrow(/until must be an Obs/);
  });
});

describe('using', () => {
  const tree = bt.defineTree({}, slow('a'));

  test('it destroys an agent or a world at the end of the block', () => {
    let agents: bt.Agent<object>[];
    {
      using world = bt.createWorld({ clock: 'manual' });
      {
        using agent = world.spawn(tree);
        agents = [agent, world.spawn(tree)];
      }
      expect(agents.map(({ isDestroyed }) => isDestroyed)).toEqual([true, false]);
    }
    expect(agents[1].isDestroyed).toBe(true);
  });

  test.each(['agent', 'world'])('await using waits for the stop, and then destroys the %s', async (what) => {
    const { world } = manualWorld();
    const agent = world.spawn(tree);
    const block = (async () => {
      await using held = what === 'agent' ? agent : world;
      return held;
    })();
    await Promise.resolve();
    expect([agent.state, agent.isDestroyed]).toEqual(['stopping', false]);
    world.advance(100);
    await block;
    expect(agent.isDestroyed).toBe(true);
  });
});
