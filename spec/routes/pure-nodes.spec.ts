import * as bt from 'rx-behavior-tree';
import { reload, restore, snapshot } from 'rx-behavior-tree/persistence';
import { endless, fails, key, leaf, succeeds } from '../support/leaves.js';
import { emptyStage, stage } from '../support/stage.js';

type Kind = Partial<bt.NodeKind<any, any, any>>;

const pure = (kind: Kind) => bt.defineNode<any, any, any>({ kind: 'custom', pure: true, ...kind });

/** One agent of a tree for each blackboard, each with its number in `self.seat`. */
function team(root: bt.Node<any, any>, boards: object[], options?: bt.WorldOptions) {
  const s = emptyStage(options);
  const tree = bt.defineTree({ x: 0 }, root);
  return { ...s, actors: boards.map((blackboard, seat) => s.spawn(tree, { blackboard, self: { seat } })) };
}

const three = [{}, {}, {}];

describe('a pure node', () => {
  function count(isPure: boolean, options?: bt.WorldOptions) {
    const seats: number[] = [];
    const start = jest.fn((n) => n.effect(({ self }) => void seats.push(self.seat)));
    team(pure({ pure: isPure, start }), three, options);
    return { calls: start.mock.calls.length, seats };
  }

  test('is called for the first agent only, and has its effects for every one', () => {
    expect(count(true)).toEqual({ calls: 1, seats: [0, 1, 2] });
  });

  test('is called for every agent if it does not say that it is pure', () => {
    expect(count(false)).toEqual({ calls: 3, seats: [0, 1, 2] });
  });

  test('is called for every agent in a world without routes', () => {
    expect(count(true, { routes: false })).toEqual({ calls: 3, seats: [0, 1, 2] });
  });

  test('is called again for a new answer, and has no effect twice for that', () => {
    const seats: number[] = [];
    const start = jest.fn((n) => {
      n.effect(({ self }) => void seats.push(self.seat));
      n.finish(n.effect(({ values }) => values.x > 0) ? bt.SUCCESS : bt.FAILURE);
    });
    const { actors } = team(pure({ start }), [{ x: 1 }, { x: 0 }, { x: 2 }, { x: -1 }]);
    expect(actors.map(({ agent }) => agent.outcome)).toEqual(['success', 'failure', 'success', 'failure']);
    expect(seats).toEqual([0, 1, 2, 3]);
    expect(start).toHaveBeenCalledTimes(2);
  });

  test.each<[string, (n: bt.Scope<any, any, any>) => unknown]>([
    ['values', (n) => n.values.x],
    ['blackboard', (n) => n.blackboard.get('x')],
    ['self', (n) => n.self.seat],
    ['watch', (n) => n.watch(0)],
    ['reading', (n) => n.test(0) && n.reading(0)],
  ])('that goes by n.%s outside an effect still decides for each agent', (_, read) => {
    const node = pure({ guards: [key('x')], start: (n) => n.finish(read(n) === 1 ? 'success' : 'failure') });
    const { actors } = team(node, [{ x: 2 }, { x: 1 }, { x: 2 }]);
    expect(actors.map(({ agent }) => agent.outcome)).toEqual(['failure', 'success', 'failure']);
  });
});

describe('n.effect', () => {
  test.each([undefined, true, false, 'success', 'failure', -1, 0, 7, 2 ** 29 - 1] as const)(
    'gives the node the answer %p',
    (answer) => {
      const start = (n) => n.finish(n.effect(() => answer) === answer ? bt.SUCCESS : bt.FAILURE);
      const { actors } = team(pure({ start }), three);
      expect(actors.map(({ agent }) => agent.outcome)).toEqual(['success', 'success', 'success']);
    },
  );

  test.each([null, -2, 0.5, NaN, 2 ** 29, 'running', {}, Promise.resolve()])(
    'refuses the answer %p, for every agent',
    (answer) => {
      const s = team(pure({ start: (n) => n.effect(() => answer as never) }), three);
      expect(s.actors.map(({ agent }) => agent.outcome)).toEqual(['failure', 'failure', 'failure']);
      expect(s.takeErrors().map(({ message }) => message)).toEqual(
        three.map(() => expect.stringContaining('must be a boolean, a result, an index or -1')),
      );
    },
  );

  const throwIfX = ({ values, self }) => {
    if (values.x) throw new Error(`seat ${self.seat}`);
  };

  test('that throws fails the node of that agent alone, with its own error', () => {
    const s = team(pure({ start: (n) => n.effect(throwIfX) }), [{}, { x: 1 }, {}, { x: 1 }]);
    expect(s.actors.map(({ agent }) => agent.outcome)).toEqual([undefined, 'failure', undefined, 'failure']);
    expect(s.takeErrors().map(({ cause }) => (cause as Error).message)).toEqual(['seat 1', 'seat 3']);
    expect(s.actors[3]!.eventsOf('custom').at(-1)!.error).toEqual(new Error('seat 3'));
  });

  test('throws into the call that made it, which may catch the error', () => {
    const caught: string[] = [];
    const start = (n) => {
      try {
        n.effect(throwIfX);
      } catch (error) {
        caught.push((error as Error).message);
      }
    };
    team(pure({ start }), [{ x: 1 }, {}, { x: 1 }]);
    expect(caught).toEqual(['seat 0', 'seat 2']);
  });

  describe('may not use the n of the call around it', () => {
    const ERROR = expect.stringContaining('An effect cannot use the "n" of the call around it');

    /** The errors of two agents, between which an agent of another tree starts. */
    function errorsOf(use: (n: bt.Scope<any, any, any>) => unknown) {
      const s = emptyStage();
      const node = pure({
        children: [succeeds('child')],
        guards: [key('x')],
        memory: () => 0,
        onWake() {},
        start: (n) => n.effect(() => void use(n)),
      });
      const tree = bt.defineTree({ x: 0 }, node);
      for (const next of [tree, bt.defineTree({}, bt.wait(1)), tree]) s.spawn(next);
      return s.takeErrors().map(({ message }) => message);
    }

    test.each<[string, (n: bt.Scope<any, any, any>) => unknown]>([
      ['self', (n) => n.self],
      ['values', (n) => n.values],
      ['finish', (n) => n.finish(bt.SUCCESS)],
      ['wake', (n) => n.wake(1)],
      ['effect', (n) => n.effect(() => {})],
      ['memory', (n) => n.memory],
      ['test', (n) => n.test(0)],
      ['run', (n) => n.run(0)],
      ['childInfo', (n) => n.childInfo(0)],
    ])('and every agent is told so: n.%s', (_, use) => {
      expect(errorsOf(use)).toEqual([ERROR, ERROR]);
    });
  });
});

describe('n.cursor', () => {
  /** Runs its children from last to first. */
  const backwards = (children: bt.Node<any, any>[]) =>
    pure({
      children,
      cursor: children.length - 1,
      start: (n) => n.run(n.cursor),
      onOutcome: (n, _, result) => (n.cursor === 0 ? result : undefined),
      onChild: (n) => n.run(--n.cursor),
    });
  const waits = () => ['a', 'b', 'c'].map((name) => bt.wait(10, { name }));
  const running = (agent: bt.Agent<any>) => ['a', 'b', 'c'].find((it) => agent.node(it).state === 'running');

  test('belongs to each agent, and begins afresh with each activation', () => {
    const s = emptyStage();
    const tree = bt.defineTree({}, bt.forever(backwards(waits())));
    const seen = three.map(() => {
      s.spawn(tree);
      s.advance(10);
      return [...s.world.agents.values()].map(running).join('');
    });
    expect(seen).toEqual(['b', 'ab', 'cab']);
  });

  test('is kept by a snapshot', () => {
    const s = emptyStage();
    const tree = bt.defineTree({}, backwards(waits()));
    s.spawn(tree);
    s.advance(10);
    s.spawn(tree);
    const world = restore(JSON.stringify(snapshot(s.world)), { trees: [tree], clock: 'manual' });
    world.advance(10);
    expect([...world.agents.values()].map(running)).toEqual(['a', 'b']);
  });

  test('begins afresh, as memory does, when a reload has its node count the results again', () => {
    const version = () => {
      const node = pure({
        children: [bt.wait(1), bt.wait(100)],
        order: 'together',
        cursor: 0,
        start: (n) => [0, 1].forEach((index) => n.run(index)),
        onOutcome: (n) => (++n.cursor === 2 ? bt.SUCCESS : undefined),
      });
      return bt.defineTree({}, node);
    };
    const s = emptyStage();
    const tree = version();
    const { agent } = s.spawn(tree);
    s.advance(5);
    reload(s.world, tree, version());
    expect(agent.state).toBe('running');
  });

  test.each([-2, 0.5, NaN, Infinity, '1', null])('cannot be declared as %p', (cursor) => {
    expect(() => pure({ cursor: cursor as number })).toThrow(/cursor must be a whole number, from -1/);
  });

  test.each([-2, 0.5, NaN, 2 ** 31 - 1, 2 ** 31, '1', undefined])('cannot be set to %p', (cursor) => {
    const s = stage(pure({ cursor: 0, start: (n) => void (n.cursor = cursor as number) }));
    expect(s.takeErrors().join()).toMatch(/The cursor must be a whole number, from -1/);
    expect(s.agent.outcome).toBe('failure');
  });

  test('must be declared', () => {
    const s = stage(pure({ start: (n) => n.run(n.cursor) }));
    expect(s.takeErrors()[0]!.message).toMatch(/needs "cursor" in the node's definition/);
  });

  test('cannot be declared together with memory', () => {
    expect(() => pure({ cursor: 0, memory: () => 0 })).toThrow('takes "cursor" or "memory", not both');
  });
});

describe('guards and children', () => {
  test('n.test watches a guard and gives its truth, and an effect reads the value of each agent', () => {
    const seen: unknown[] = [];
    const look = (n) => {
      const truth = n.test(0);
      n.effect((outside) => void seen.push([truth, outside.reading(0)]));
    };
    const node = pure({ guards: [key('x')], start: look, onChange: look });
    const { actors } = team(node, [{ x: 'a' }, { x: 'b' }]);
    actors[0]!.bb.set('x', '');
    actors[1]!.bb.set('x', 0);
    expect(seen).toEqual([
      [true, 'a'],
      [true, 'b'],
      [false, ''],
      [false, 0],
    ]);
  });

  test('a guard that throws tests false, and reads as undefined', () => {
    const seen: unknown[] = [];
    const start = (n) => void seen.push([n.test(0), n.reading(0), n.errored]);
    const s = team(pure({ guards: [(bb) => bb.x.length], start }), [{ x: 'ab' }, { x: null }]);
    expect(seen).toEqual([
      [true, 2, false],
      [false, undefined, true],
    ]);
    expect(s.takeErrors()).toHaveLength(1);
  });

  test('n.reading does not read the guard again', () => {
    const seen: unknown[] = [];
    const node = pure({
      guards: [key('x')],
      start: (n) => n.test(0) && n.wake(10),
      onWake: (n) => n.effect((outside) => void seen.push(outside.reading(0))),
    });
    const s = stage(node, { x: 1 });
    s.bb.set('x', 2);
    s.advance(10);
    expect(seen).toEqual([1]);
  });

  test('n.isPassedOver holds from passOver until readmit, or until an entry guard has a new truthy value', () => {
    const seen: boolean[] = [];
    const note = (n) => {
      const isPassedOver = n.isPassedOver(0);
      n.effect(() => void seen.push(isPassedOver));
    };
    const node = pure({
      children: [bt.when(key('x'), fails('a')), leaf('b', { run: endless })],
      start(n) {
        for (const step of ['readmit', 'passOver', 'readmit', 'passOver'] as const) {
          n[step](0);
          note(n);
        }
        n.run(1);
      },
      onChange: note,
    });
    const { actors } = team(node, [{ x: 1 }, { x: 1 }]);
    expect(seen.splice(0)).toEqual([false, true, false, true, false, true, false, true]);
    for (const { bb } of actors) bb.set('x', 2);
    expect(seen).toEqual([false, false]);
  });
});
