import * as bt from 'rx-behavior-tree';
import { NEVER, concat, of, throwError } from 'rxjs';
import { collect, source } from '../support/async.js';
import { key, leaf, throws } from '../support/leaves.js';
import { emptyStage, stage } from '../support/stage.js';

describe.each([
  [
    "an agent's blackboard",
    (values) => {
      const s = stage(leaf('a'), values);
      return { ...s, end: () => s.agent.destroy() };
    },
  ],
  [
    "a world's blackboard",
    (values) => {
      const s = emptyStage();
      return { ...s, bb: s.world.blackboard<any>(values), end: () => s.world.destroy() };
    },
  ],
])('%s', (_, create) => {
  const board = () => create({ health: 10, ammo: 3, target: undefined });

  test('get and values show what set and patch wrote', () => {
    const { bb } = board();
    bb.set('health', 5);
    bb.patch({ target: 'rat' });
    expect([bb.get('health'), bb.values.target]).toEqual([5, 'rat']);
    expect({ ...bb.values }).toEqual({ health: 5, ammo: 3, target: 'rat' });
  });

  test.each([
    ['get', (bb) => bb.get('helth')],
    ['set', (bb) => bb.set('helth', 1)],
    ['patch', (bb) => bb.patch({ helth: 1 })],
    ['touch', (bb) => bb.touch('helth')],
    ['select', (bb) => bb.select('helth')],
    ['connect', (bb) => bb.connect('helth', NEVER)],
  ])('%s of an unknown key throws, naming the nearest known one', (_, use) => {
    expect(() => use(board().bb)).toThrow(/helth.*health/s);
  });

  test.each(['toString', 'constructor', '__proto__'])('%s is as unknown as any other key', (name) => {
    expect(() => board().bb.set(name, 1)).toThrow(name);
  });

  test('a patch with an unknown key writes nothing', () => {
    const { bb } = board();
    expect(() => bb.patch({ ammo: 0, helth: 1 })).toThrow('helth');
    expect(bb.get('ammo')).toBe(3);
  });

  test('select gives the value at subscription, then each change of that key', () => {
    const { bb } = board();
    const health$ = bb.select('health');
    bb.set('health', 9);
    const seen = collect(health$);
    bb.set('health', 9);
    bb.set('ammo', 0);
    bb.set('health', 8);
    seen.subscription.unsubscribe();
    bb.set('health', 7);
    expect(seen.values).toEqual([9, 8]);
  });

  test('select emits again on touch', () => {
    const { bb } = create({ jobs: [] });
    const seen = collect(bb.select('jobs'));
    bb.touch('jobs');
    expect(seen.values).toHaveLength(2);
  });

  test('a projection emits when its result changes, once for a patch', () => {
    const { bb } = board();
    const seen = collect(bb.select((values) => values.health + values.ammo));
    bb.patch({ health: 9, ammo: 4 });
    bb.patch({ health: 1, ammo: 1 });
    expect(seen.values).toEqual([13, 2]);
  });

  test('a projection runs only for the keys that it last read', () => {
    const { bb } = board();
    const project = jest.fn((values) => values.target && values.ammo);
    const seen = collect(bb.select(project));
    bb.set('ammo', 2);
    expect(project).toHaveBeenCalledTimes(1);
    bb.set('target', 'rat');
    bb.set('ammo', 1);
    expect(seen.values).toEqual([undefined, 2, 1]);
  });

  test('a projection that throws errors its own stream only', () => {
    const { bb } = board();
    const boom = new Error('boom');
    const broken = collect(bb.select((values) => values.ammo || throws(boom)()));
    const other = collect(bb.select('ammo'));
    bb.set('ammo', 0);
    expect([broken.error, other.values]).toEqual([boom, [3, 0]]);
  });

  test('a subscriber that joins in a batch sees no value twice', () => {
    const { bb, world } = board();
    let seen;
    world.batch(() => {
      bb.set('ammo', 2);
      seen = collect(bb.select('ammo'));
    });
    expect(seen.values).toEqual([2]);
  });

  test('a subscriber that writes on its first value sees that write next', () => {
    const { bb } = board();
    const seen: unknown[] = [];
    bb.select('ammo').subscribe((ammo) => {
      if (ammo === 3) bb.set('ammo', 4);
      seen.push(ammo);
    });
    expect(seen).toEqual([3, 4]);
  });

  test('connect feeds a key until it is unsubscribed', () => {
    const { bb } = board();
    const sensor = source();
    const subscription = bb.connect('ammo', sensor.$);
    sensor.next(1);
    subscription.unsubscribe();
    sensor.next(2);
    expect([bb.get('ammo'), sensor.open]).toEqual([1, 0]);
  });

  test('a sensor that errors is reported, naming the key, which keeps its value', () => {
    const { bb, takeErrors } = board();
    const boom = new Error('boom');
    bb.connect(
      'ammo',
      concat(
        of(1),
        throwError(() => boom),
      ),
    );
    expect(takeErrors()).toMatchObject([{ cause: boom, message: expect.stringContaining('ammo') }]);
    expect(bb.get('ammo')).toBe(1);
  });

  test('when its owner is gone, sensors are let go and selections complete', () => {
    const { bb, end } = board();
    const sensor = source();
    bb.connect('ammo', sensor.$);
    const seen = [collect(bb.select('ammo')), collect(bb.select(key('health')))];
    end();
    expect([sensor.open, ...seen.map(({ completed }) => completed)]).toEqual([0, true, true]);
  });
});

describe('defaults', () => {
  test('a spawn overrides some and keeps the rest', () => {
    const { bb } = stage(leaf('a'), { x: 1, y: 2 }, { blackboard: { y: 3 } });
    expect({ ...bb.values }).toEqual({ x: 1, y: 3 });
  });

  test('a spawn with an unknown key is refused, and leaves no agent', () => {
    const { spawn, world } = emptyStage();
    expect(() => spawn(bt.defineTree({ health: 1 }, leaf('a')), { blackboard: { helth: 1 } })).toThrow(
      /helth.*health/s,
    );
    expect(world.agents.size).toBe(0);
  });

  test.each([
    ['array', () => [1], (value) => value.push(2)],
    ['nested object', () => ({ bag: { gold: 1 } }), (value) => value.bag.gold++],
    ['Map', () => new Map([['gold', 1]]), (value) => value.clear()],
    ['Set', () => new Set([1]), (value) => value.clear()],
  ])('no two agents share a default %s', (_, make, mutate) => {
    const { spawn } = emptyStage();
    const tree = bt.defineTree({ x: make() }, leaf('a'));
    const earlier = spawn(tree);
    mutate(spawn(tree).bb.get('x'));
    expect([earlier.bb.get('x'), spawn(tree).bb.get('x')]).toEqual([make(), make()]);
  });

  test('a default that is an instance keeps its methods', () => {
    class Point {
      x = 3;
      doubled() {
        return this.x * 2;
      }
    }
    expect(stage(leaf('a'), { at: new Point() }).bb.get('at').doubled()).toBe(6);
  });

  test('a value given at spawn is kept as it is', () => {
    const route = [1, 2];
    expect(stage(leaf('a'), { route: [] }, { blackboard: { route } }).bb.get('route')).toBe(route);
  });
});

test('a default with private fields is copied by its clone method, and refused without one', () => {
  class Secret {
    #size = 1;
    get size() {
      return this.#size;
    }
  }
  class Copyable extends Secret {
    clone = () => new Copyable();
  }
  expect(stage(bt.wait(1), { vector: new Copyable() }).bb.get('vector').size).toBe(1);
  expect(() => stage(bt.wait(1), { vector: new Secret() })).toThrow(/"vector".*private fields/);
});
