import * as bt from 'rx-behavior-tree';
import { record, reload, replay, restoreInto, snapshot } from 'rx-behavior-tree/persistence';
import { of, timer } from 'rxjs';
import { collect, deferred, flush, source } from '../support/async.js';
import { fails, leaf, on, pausable, succeeds, takes, throws } from '../support/leaves.js';
import { survivorsOf } from '../support/memory.js';
import { manualWorld, restored, saved } from '../support/persistence.js';
import { stage } from '../support/stage.js';

const script = (steps, options?) => bt.action<any, any>(steps, { name: 'day', ...options });
const guarded = (child, options?) => bt.selector([on('alarm', leaf('fight')), child], options);
const runs = (s) => s.calls.filter((call) => /run$/.test(call));

describe('a script', () => {
  test('runs the nodes that it yields in turn, as its children, with no microtask', () => {
    const s = stage(
      script(function* () {
        yield succeeds('walk', 100);
        yield succeeds('sit');
      }),
      {},
      { start: false },
    );
    const events = collect(s.agent.events$);
    s.agent.start();
    s.advance(100);
    const done = events.values.filter(({ state }) => state === 'done');
    expect(done.map(({ node, outcome, time }) => `${time} ${node.path} ${outcome}`)).toEqual([
      '100 day/walk success',
      '100 day/sit success',
      '100 day success',
    ]);
  });

  test('gets the value of a Promise and the last of an Observable, and waits a frame for RUNNING', async () => {
    const seen: unknown[] = [];
    const s = stage(
      script(function* (ctx) {
        seen.push(yield of(1, 2));
        yield bt.RUNNING;
        seen.push(ctx.dt, yield Promise.resolve('ale'));
      }),
    );
    s.advance(16);
    await flush();
    expect([seen, s.agent.outcome]).toEqual([[2, 16, 'ale'], 'success']);
  });

  test('runs its finally blocks on a stop, once its step is done, and the next branch waits for them', () => {
    const s = stage(
      guarded(
        script(function* (ctx) {
          try {
            yield leaf('drink', { stop: takes(50) });
          } finally {
            yield succeeds('pay', 100);
            ctx.blackboard.set('reason', ctx.reason);
          }
        }),
      ),
      { alarm: false, reason: '' },
    );
    s.bb.set('alarm', true);
    s.advance(149);
    expect(runs(s)).toEqual(['drink.run', 'pay.run']);
    s.advance(1);
    expect([runs(s).at(-1), s.bb.get('reason')]).toEqual(['fight.run', 'stopped']);
  });

  test("is unwound before its action's own stop", () => {
    const calls: string[] = [];
    const run = function* () {
      try {
        yield bt.action({ stop: () => void calls.push('step') });
      } finally {
        calls.push('finally');
      }
    };
    stage(bt.action({ run, stop: () => void calls.push('stop') })).agent.destroy();
    expect(calls).toEqual(['step', 'finally', 'stop']);
  });

  test('starts no further step once a step has made an outer guard false', () => {
    const raise = bt.action<any>(({ blackboard }) => blackboard.set('alarm', true));
    const s = stage(
      guarded(
        script(function* () {
          yield bt.sequence([raise, leaf('sip')]);
        }),
      ),
      { alarm: false },
    );
    expect(runs(s)).toEqual(['fight.run']);
  });

  test('lets the guards within its step follow the keys, also shared ones', () => {
    const { world } = manualWorld();
    const board = world.blackboard({ open: true });
    const tree = bt.defineTree(
      { open: true },
      script(() => on('open', bt.action({}))),
    );
    const agent = world.spawn(tree, { shared: [board] });
    board.set('open', false);
    expect(agent.outcome).toBe('failure');
  });

  test('starts no further step once a polled guard around it has turned false', () => {
    let isAlive = true;
    const steps = bt.sequence([bt.wait(5), leaf('strike')]);
    const s = stage(
      bt.when(
        { poll: () => isAlive },
        script(() => steps),
      ),
    );
    isAlive = false;
    s.advance(16);
    expect([s.calls, s.agent.outcome]).toEqual([[], 'failure']);
  });

  test('has the guards within its step audited', () => {
    const door = { isOpen: true };
    const s = stage(
      script(() => bt.when<any>((bb) => bb.awake && door.isOpen, leaf('watch'))),
      { awake: true },
    );
    door.isOpen = false;
    s.advance(16);
    expect([s.agent.outcome, s.takeErrors()[0].message]).toEqual([
      'failure',
      expect.stringMatching(/polled from now on/),
    ]);
  });

  test('suspends where it stands, and what ends meanwhile waits for it', async () => {
    const order = deferred();
    const s = stage(
      guarded(
        script(function* () {
          yield pausable('walk', { run: takes(100) });
          yield order.promise;
          yield leaf('drink');
        }),
        { preempt: 'suspend' },
      ),
      { alarm: false },
    );
    for (const pause of [() => s.advance(500), () => (order.resolve(), flush())]) {
      s.bb.set('alarm', true);
      await pause();
      expect(s.calls).not.toContain('drink.init');
      s.bb.set('alarm', false);
      s.advance(100);
    }
    expect(s.calls.filter((call) => /walk.(init|suspend|resume)|drink.run/.test(call))).toEqual([
      'walk.init',
      'walk.suspend',
      'walk.resume',
      'drink.run',
    ]);
  });

  test('fails with no error when a step does, unless it catches that', () => {
    const steps = function* () {
      try {
        yield bt.action(() => bt.fail('no path'));
      } catch (error: any) {
        yield succeeds(error.message);
      }
      yield fails('knock');
      yield leaf('enter');
    };
    const s = stage(bt.invert(script(steps)));
    expect([runs(s), s.agent.outcome]).toEqual([['no path.run', 'knock.run'], 'success']);
  });

  test("passes a step's error on, which is reported once and is not inverted", () => {
    const s = stage(
      bt.invert(
        script(function* () {
          yield leaf('cook', { run: throws(new Error('fire')) });
        }),
      ),
    );
    expect([s.agent.outcome, s.takeErrors().map(({ path }) => path)]).toEqual([
      'failure',
      ['invert#0/day/cook'],
    ]);
  });

  test('has its signal aborted and its Observable unsubscribed on a stop, and can still sleep in finally', async () => {
    const [work, signals] = [source(), [] as AbortSignal[]];
    const s = stage(
      script(function* (ctx) {
        try {
          signals.push(ctx.signal);
          yield work.$;
        } finally {
          yield ctx.sleep(50);
        }
      }),
    );
    void s.agent.stop();
    expect([signals[0].aborted, work.open, s.agent.state]).toEqual([true, 0, 'stopping']);
    s.advance(50);
    await flush();
    expect(s.agent.outcome).toBe('stopped');
  });

  test('on destroy, runs the steps of its finally blocks that need no waiting', () => {
    const s = stage(
      script(function* () {
        try {
          try {
            yield leaf('drink');
          } finally {
            yield bt.wait(100);
            yield succeeds('tip');
          }
        } finally {
          yield succeeds('pay');
        }
      }),
    );
    s.agent.destroy();
    expect(runs(s)).toEqual(['drink.run', 'pay.run']);
  });

  test('whose finally never ends is cut short at the deadline', () => {
    const steps = function* () {
      try {
        yield leaf('drink');
      } finally {
        yield leaf('argue');
      }
    };
    const s = stage(bt.action({ run: steps, stopTimeout: 100 }));
    void s.agent.stop();
    s.advance(100);
    expect([s.agent.state, s.calls.at(-1)]).toEqual(['done', 'argue.stop']);
    expect(s.takeErrors().map(({ message }) => message)).toEqual([expect.stringMatching(/deadline/)]);
  });

  test('can be the work of any phase', () => {
    const phase = (name) =>
      function* () {
        yield succeeds(name, 10);
      };
    const s = stage(bt.action({ init: phase('in'), run: phase('on'), stop: phase('out') }));
    s.advance(30);
    expect([runs(s), s.agent.outcome]).toEqual([['in.run', 'on.run', 'out.run'], 'success']);
  });

  test('that never waits is paused for a frame now and then', () => {
    let rounds = 0;
    const step = bt.action(() => void rounds++);
    const s = stage(
      script(function* () {
        for (;;) yield step;
      }),
    );
    s.advance(16);
    expect(rounds).toBe(2000);
  });

  test('that mounts itself without end fails with an error', () => {
    const again = bt.action(() => again);
    const s = stage(again);
    expect([s.agent.outcome, s.takeErrors()[0].message]).toEqual([
      'failure',
      expect.stringMatching(/100 deep/),
    ]);
  });
});

describe('the ctx of a step that has ended', () => {
  /** Keeps the `ctx` of each agent's first step, which `wrap` may put in a scope, and stays in `next`. */
  function afterFirstStep(wrap, next) {
    const kept = [];
    const first = wrap(bt.action((ctx) => void kept.push(ctx)));
    const day = script(function* () {
      yield first;
      yield next;
    });
    const { world } = manualWorld();
    const tree = bt.defineTree({ coins: 0 }, day);
    return { kept, agents: [world.spawn(tree), world.spawn(tree)] };
  }

  test("writes to its own agent's keys", () => {
    const { kept, agents } = afterFirstStep((step) => step, bt.wait(100));
    kept[0].blackboard.set('coins', 5);
    expect(agents.map(({ blackboard }) => blackboard.get('coins'))).toEqual([5, 0]);
  });

  test("cannot reach the next step's private keys, even under the same path and name", () => {
    const inScope = (step) => bt.scope<any, any>({ own: { found: false } }, step);
    const { kept, agents } = afterFirstStep(inScope, inScope(bt.waitUntil<any>((bb) => bb.found)));
    kept[0].blackboard.set('found', true);
    expect(agents[0].state).toBe('running');
  });

  test('has its dropped writes reported once, whichever node is mounted next', () => {
    const kept = [];
    const mounting = (node) => bt.action<any>(() => node);
    const work = mounting(bt.action((ctx) => (kept.push(ctx), bt.RUNNING)));
    const branches = ['a', 'b'].map((key) => on(key, mounting(bt.wait(100))));
    const s = stage(bt.selector([...branches, work]), { a: false, b: false, coins: 0 });
    for (const key of ['a', 'b']) {
      s.bb.set(key, true);
      kept.at(-1).blackboard.set('coins', 5);
      s.bb.set(key, false);
    }
    expect([s.takeErrors().length, s.bb.get('coins')]).toEqual([1, 0]);
  });

  test('runs no child under the next step', () => {
    const { kept } = afterFirstStep((step) => step, bt.action({}));
    const events = collect(bt.run(bt.wait(100), { parent: kept[0] }));
    expect([events.values, events.completed]).toEqual([[], true]);
  });
});

describe('a node that several scripts yield', () => {
  const stepOf = (name, node, defaults) =>
    bt.defineTree(
      defaults,
      script(() => node, { name }),
    );

  test('has the path and the keys of each place where it runs', () => {
    const seen = [];
    const step = bt.action<any>(
      ({ node, blackboard }) => void seen.push([node.path, blackboard.get('coins')]),
    );
    const trees = [stepOf('day', step, { coins: 1 }), stepOf('night', step, { hp: 9, coins: 2 })];
    const { world } = manualWorld();
    for (const tree of [...trees, ...trees]) world.spawn(tree);
    const once = [
      ['day/action#0', 1],
      ['night/action#0', 2],
    ];
    expect(seen).toEqual([...once, ...once]);
  });

  test('keeps no tree alive that has yielded it', async () => {
    const step = bt.wait(100);
    const trees = ['day', 'night'].map((name) => {
      const tree = stepOf(name, step, {});
      manualWorld().world.spawn(tree).destroy();
      return new WeakRef(tree);
    });
    expect([await survivorsOf(trees), step]).toEqual([0, step]);
  });
});

describe('a node that a hook returns', () => {
  test('decides its action at once, so a slow stop does not give its item back', () => {
    const serve = script(() => leaf('serve', { run: () => true, stop: takes(100) }));
    const s = stage(guarded(bt.consume<any>('jobs', serve)), { alarm: false, jobs: ['ale'] });
    s.bb.set('alarm', true);
    expect(runs(s)).toEqual(['serve.run']);
    s.advance(100);
    expect([runs(s), s.bb.get('jobs')]).toEqual([['serve.run', 'fight.run'], []]);
  });

  test('may come from an async hook', async () => {
    const s = stage(script(async () => succeeds('late', 10)));
    await flush();
    s.advance(10);
    expect(s.agent.outcome).toBe('success');
  });

  test('ends as a synchronous hook would if its async hook clears the guard around it', async () => {
    const eat = bt.action<any>(async ({ blackboard }) => {
      await null;
      blackboard.set('hungry', false);
    });
    const s = stage(
      on(
        'hungry',
        script(() => eat),
      ),
      { hungry: true },
    );
    await flush();
    expect(s.agent.outcome).toBe('success');
  });
});

test('fail() is a failure and no error, and its text is the message of each done that it decides', () => {
  const walk = bt.action(() => bt.fail('no path'), { name: 'walk' });
  const root = bt.selector([bt.sequence([script(() => walk)], { name: 'go' }), succeeds('stay')], {
    name: 'root',
  });
  const s = stage(root, {}, { start: false });
  const events = collect(s.world.events({ state: 'done' }));
  s.agent.start();
  expect(events.values.map(({ node, message }) => [node.name, message])).toEqual([
    ['walk', 'no path'],
    ['day', 'no path'],
    ['go', 'no path'],
    ['stay', undefined],
    ['root', undefined],
  ]);
});

describe('with persistence', () => {
  function day(options = {}) {
    const starts: unknown[] = [];
    const root = bt.action<any, unknown, { trips: number }>({
      name: 'day',
      memory: () => ({ trips: 0 }),
      *run({ resumed, memory, scheduler }) {
        starts.push([resumed, memory.trips++]);
        yield bt.claim('chairs', bt.wait([100, 100]));
        yield timer(50, scheduler);
        yield bt.consume('jobs', bt.wait(100));
      },
      ...options,
    });
    const tree = bt.defineTree<any>({ chairs: 1, jobs: ['ale'] }, root);
    const { world } = manualWorld();
    return { world, tree, starts, agent: world.spawn(tree, { id: 'ann' }) };
  }

  test('a script that had finished no step gives back its claim and starts again, resumed and with its memory', () => {
    const { world, tree, starts } = day();
    const copy = restored(saved(world), { trees: [tree] });
    copy.world.advance(100);
    expect([starts[1], copy.errors, copy.world.agents.get('ann')!.blackboard.get('chairs')]).toEqual([
      [true, 1],
      [],
      1,
    ]);
  });

  test('one that had finished a step gives back its item, fails and is reported', () => {
    const { world, tree, starts } = day();
    world.advance(200);
    const copy = restored(saved(world), { trees: [tree] });
    const ann = copy.world.agents.get('ann')!;
    expect([starts.length, ann.outcome, ann.blackboard.get('jobs')]).toEqual([1, 'failure', ['ale']]);
    expect(copy.errors).toMatchObject([
      { agentId: 'ann', path: 'day', message: expect.stringMatching(/restartable/) },
    ]);
  });

  test('one that is restartable starts again in any case, also in a rollback', () => {
    const { world, tree, starts, agent } = day({ restartable: true });
    world.advance(200);
    restoreInto(world, snapshot(world), { trees: [tree] });
    world.advance(250);
    expect([starts.length, agent.outcome, { ...agent.blackboard.values }]).toEqual([
      2,
      'success',
      { chairs: 1, jobs: [] },
    ]);
  });

  test('a reload lets it go on where it stands', () => {
    const { world, tree, starts, agent } = day();
    world.advance(50);
    reload(
      world,
      tree,
      bt.defineTree<any>({ gold: 0, jobs: [], chairs: 0 }, bt.action({ name: 'day', run: () => false })),
    );
    world.advance(200);
    expect([starts.length, agent.outcome, agent.blackboard.get('chairs')]).toEqual([1, 'success', 1]);
  });

  test('a replay gives the events of what it had mounted, and calls none of it', () => {
    const { world, tree, starts, agent } = day();
    const [recorder, live] = [record(world), collect(world.events$)];
    world.advance(200);
    void agent.stop();
    const run = replay(JSON.stringify(recorder.take()), { trees: [tree] });
    const replayed = collect(run.world.events$);
    run.run();
    expect([replayed.values, starts.length]).toEqual([live.values, 1]);
    expect(run.world.agents.get('ann')!.blackboard.get('jobs')).toEqual(['ale']);
  });
});

test.each([
  ['a number', 100],
  ['a function', () => bt.wait(100)],
  ['an array', [bt.wait(100)]],
])('a script that yields %s fails with an error that says so', (what, step) => {
  const { world, errors } = manualWorld();
  const steps = function* () {
    yield step;
  };
  expect(world.spawn(bt.defineTree({}, script(steps))).outcome).toBe('failure');
  expect(String(errors)).toContain(`It yielded ${what}.`);
});

test('agent.node follows a step by the path that agent.active gives', () => {
  const s = stage(script(() => succeeds('walk', 100)));
  const step = s.agent.node(s.agent.active.at(-1)!.path);
  const events = collect(step);
  expect(step.state).toBe('running');
  s.advance(100);
  expect(events.values.at(-1)).toMatchObject({ state: 'done', outcome: 'success' });
});
