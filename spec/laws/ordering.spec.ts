import * as bt from 'rx-behavior-tree';
import { NEVER, skip } from 'rxjs';
import { collect } from '../support/async.js';
import { instant, key, leaf, on } from '../support/leaves.js';
import { parents, transparentParents } from '../support/parents.js';
import { emptyStage, stage } from '../support/stage.js';

describe('R3. Run to completion', () => {
  test('R3: a write in a hook is visible at once, and reactions wait until the hook returns', () => {
    const run = ({ blackboard, self }) => {
      blackboard.set('alarm', true);
      self.calls.push(`read ${blackboard.get('alarm')}`);
      return NEVER;
    };
    const s = stage(bt.selector([on('alarm', leaf('flee')), leaf('a', { run })]), { alarm: false });
    expect(s.calls).toEqual(['a.init', 'a.run', 'read true', 'a.stop', 'flee.init', 'flee.run']);
  });

  test('R3: reactions to a write in an observer wait until the observer returns', () => {
    const s = stage(bt.selector([on('alarm', leaf('flee')), leaf('a')]), { alarm: false, noise: 0 });
    s.bb
      .select('noise')
      .pipe(skip(1))
      .subscribe(() => {
        s.bb.set('alarm', true);
        s.calls.push('returned');
      });
    s.clear();
    s.bb.set('noise', 1);
    expect(s.calls).toEqual(['returned', 'a.stop', 'flee.init', 'flee.run']);
  });

  describe.each(['init', 'run', 'stop'])('when Sleep clears awake in its %s', (phase) => {
    test.each(transparentParents)('R3: Snore never starts, with Sleep under a %s', (_, wrap) => {
      const sleep = leaf('sleep', { run: instant, [phase]: (ctx) => ctx.blackboard.set('awake', false) });
      const s = stage(on('awake', bt.sequence([wrap(sleep), leaf('snore')])), { awake: true });
      expect([s.starts('snore'), s.agent.outcome]).toEqual([0, 'failure']);
    });
  });

  test.each([
    ['a parallel', (first) => bt.parallel([first, leaf('next')])],
    ['a selector', (first) => bt.selector([bt.invert(first), leaf('next')])],
    ['a lifecycle', (first) => bt.lifecycle({ init: first, run: leaf('next') })],
    ['a counted loop', (first) => bt.repeat(first, { times: 5 })],
  ])('R3: %s starts nothing more after an action that falsifies its guard', (_, build) => {
    const s = stage(on('awake', build(leaf('sleep', { run: (ctx) => ctx.blackboard.set('awake', false) }))), {
      awake: true,
    });
    expect([s.calls, s.agent.outcome]).toEqual([['sleep.init', 'sleep.run', 'sleep.stop'], 'failure']);
  });

  test("R3: the hook's result travels up before the reactions to its writes", () => {
    const s = stage(
      on(
        'x',
        bt.action((ctx: bt.Context<{ x: boolean }>) => ctx.blackboard.set('x', false)),
      ),
      { x: true },
    );
    expect(s.agent.outcome).toBe('success');
  });

  const insideEngine: [string, (s, body: () => void) => void][] = [
    ['a hook', (s, body) => s.world.spawn(bt.defineTree({}, bt.action(body)))],
    ['a batch', (s, body) => s.world.batch(body)],
    [
      'an observer',
      (s, body) => {
        const board = s.world.blackboard({ x: 0 });
        board.select('x').pipe(skip(1)).subscribe(body);
        board.set('x', 1);
      },
    ],
  ];

  describe.each(insideEngine)('called from %s', (_, inside) => {
    test.each([
      ['start', ['stop'], 'done', 'running'],
      ['stop', [], 'running', 'done'],
      ['suspend', [], 'running', 'suspended'],
      ['resume', ['suspend'], 'suspended', 'running'],
      ['destroy', [], 'running', 'done'],
    ])('R3: %s takes effect after that call returns', (command, setUp, before, after) => {
      const s = stage(leaf('a'));
      for (const step of setUp) s.agent[step]();
      let during;
      inside(s, () => {
        s.agent[command]();
        during = s.agent.state;
      });
      expect([during, s.agent.state]).toEqual([before, after]);
    });

    test('R3: a spawned agent starts after that call returns', () => {
      const s = emptyStage();
      let agent, during;
      inside(s, () => {
        agent = s.world.spawn(bt.defineTree({}, bt.wait(10)));
        during = agent.state;
      });
      expect([during, agent.state]).toEqual(['none', 'running']);
    });

    test('R3: advance throws, and time stays where it was', () => {
      const s = emptyStage();
      let thrown;
      inside(s, () => {
        try {
          s.advance(10);
        } catch (error) {
          thrown = error;
        }
      });
      expect([thrown?.message, s.world.now]).toEqual([expect.stringContaining('advance'), 0]);
    });
  });

  test.each(['stop', 'destroy'])(
    'R3: an action that calls %s on its own agent is not followed by its sibling',
    (command) => {
      const s = stage(
        bt.sequence([leaf('a', { run: () => void s.agent[command]() }), leaf('b')]),
        {},
        { start: false },
      );
      s.agent.start();
      expect([s.calls, s.agent.outcome]).toEqual([['a.init', 'a.run', 'a.stop'], 'stopped']);
    },
  );

  describe('stack depth', () => {
    const many = 20_000;
    const outcomeOf = (root) => emptyStage().world.spawn(bt.defineTree({}, root)).outcome;

    test.each([
      ['the steps of a sequence', () => bt.sequence(Array(many).fill(bt.action(instant)))],
      ['the children of a parallel', () => bt.parallel(Array(many).fill(bt.action(instant)))],
      [
        'the branches of a selector',
        () => bt.invert(bt.selector(Array(many / 4).fill(bt.action(() => false)))),
      ],
      ['the rounds of a loop', () => bt.repeat(bt.action(instant), { times: many })],
    ])('R3: it does not grow with %s', (_, build) => {
      expect(outcomeOf(build())).toBe('success');
    });

    test('R3: it does not grow with a chain of agents that wake each other', () => {
      const { world } = emptyStage();
      const wakeNext = bt.action((ctx) =>
        world.agents.get(`${Number(ctx.agentId) + 1}`)?.blackboard.set('go', true),
      );
      const tree = bt.defineTree({ go: false }, bt.sequence([bt.waitUntil(key('go')), wakeNext]));
      const agents = Array.from({ length: many }, (_, i) => world.spawn(tree, { id: `${i}` }));
      agents[0].blackboard.set('go', true);
      expect(agents[many - 1].outcome).toBe('success');
    });
  });
});

describe('R4. No glitches', () => {
  const together: [string, (s, values) => void][] = [
    ['patch', (s, values) => s.bb.patch(values)],
    ['batch', (s, values) => s.world.batch(() => setEach(s.bb, values))],
    [
      'hook call',
      (s, values) =>
        s.world.spawn(
          bt.defineTree(
            {},
            bt.action(() => setEach(s.bb, values)),
          ),
        ),
    ],
  ];

  function setEach(bb, values) {
    for (const [name, value] of Object.entries(values)) bb.set(name, value);
  }

  describe.each(together)('one %s', (_, write) => {
    test('R4: two guards that flip lead to one decision, and the highest wins', () => {
      const s = stage(bt.selector([on('high', leaf('a')), on('low', leaf('b')), leaf('idle')]), {
        high: false,
        low: false,
      });
      s.clear();
      write(s, { low: true, high: true });
      expect(s.calls).toEqual(['idle.stop', 'a.init', 'a.run']);
    });

    test('R4: a guard sees only the final values', () => {
      const s = stage(
        bt.waitUntil((bb: { x: number; y: number }) => bb.x !== bb.y),
        { x: 0, y: 0 },
      );
      write(s, { x: 1, y: 1 });
      expect(s.agent.state).toBe('running');
    });

    test.each(parents)('R4: outer guards decide before the inner ones under a %s', (_, wrap) => {
      const inner = bt.selector([on('low', leaf('b')), leaf('idle')]);
      const s = stage(bt.selector([on('high', leaf('a')), wrap(inner)]), { low: false, high: false });
      s.clear();
      write(s, { low: true, high: true });
      expect(s.calls).toEqual(['idle.stop', 'a.init', 'a.run']);
    });
  });

  test('R4: a value that a batch sets and takes back disturbs nothing', () => {
    const s = stage(on('x', leaf('a')), { x: true });
    s.clear();
    s.world.batch(() => {
      s.world.batch(() => s.bb.set('x', false));
      s.bb.set('x', true);
    });
    expect(s.trace()).toEqual([]);
  });

  test('R4: a job that one agent claims on a shared key disturbs no other', () => {
    const { world, spawn } = emptyStage();
    const board = world.blackboard({ job: false });
    const claim = leaf('claim', { run: (ctx) => ctx.blackboard.set('job', false) });
    const work = bt.sequence([bt.condition(key('job')), claim, leaf('work')]);
    const tree = bt.defineTree({ job: false }, bt.selector([work, leaf('idle')]));
    const workers = [1, 2, 3].map(() => spawn(tree, { shared: [board] }));
    for (const worker of workers) worker.clear();
    board.set('job', true);
    expect(workers.filter((worker) => worker.events.length).map((worker) => worker.state('work'))).toEqual([
      'running',
    ]);
  });

  test('R4: when one observer writes 2 on seeing 1, every observer sees 1, then 2', () => {
    const { bb } = stage(leaf('a'), { x: 0 });
    const before = collect(bb.select('x'));
    bb.select('x').subscribe((x) => x === 1 && bb.set('x', 2));
    const after = collect(bb.select('x'));
    bb.set('x', 1);
    expect([before.values, after.values]).toEqual([
      [0, 1, 2],
      [0, 1, 2],
    ]);
  });

  test('R4: when one observer stops the agent, every observer sees the events in order', () => {
    const s = stage(leaf('a'), {}, { start: false });
    s.agent.events$.subscribe(({ state }) => state === 'running' && s.agent.stop());
    const observers = [s.agent.events$, s.agent.node('a'), s.world.events$].map(collect);
    s.agent.start();
    for (const { values } of observers) {
      expect(values.map((event) => event.state)).toEqual(['initializing', 'running', 'stopping', 'done']);
    }
  });
});
