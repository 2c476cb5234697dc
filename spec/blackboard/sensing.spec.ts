import * as bt from 'rx-behavior-tree';
import { incrementalSaver, record, replay, snapshot } from 'rx-behavior-tree/persistence';
import { NEVER, Subject, of } from 'rxjs';
import { collect } from '../support/async.js';
import { DEPLOYS, manualWorld, restored } from '../support/persistence.js';

const treeOf = (root: any = bt.action({})) =>
  bt.defineTree<any>({ x: 0, y: 0, gps: 'waiting' }, root, { name: 'rover' });
const tree = treeOf();
const RULE = { keys: ['x', 'y'], staleAfter: 100, fallback: { x: -1, y: -1 }, status: 'gps' };
const watch = (world) =>
  collect(world.agents.get('r').blackboard.select((bb) => `${bb.x},${bb.y} ${bb.gps}`)).values;

function rover(rule: object = RULE) {
  const { world, errors } = manualWorld();
  const source = new Subject<any>();
  const agent = world.spawn(tree, { id: 'r', sensors: [{ source, ...rule } as any] });
  return { world, errors, source, agent, seen: watch(world) };
}

describe('spawn', () => {
  test('sensors are connected before the first choice, and let go on destroy', () => {
    const { world } = manualWorld();
    const y = new Subject();
    const agent = world.spawn(treeOf(bt.condition((bb: any) => bb.x === 1)), { sensors: { x: of(1), y } });
    expect([agent.outcome, y.observed]).toEqual(['success', true]);
    agent.destroy();
    expect(y.observed).toBe(false);
  });

  test.each<[unknown, RegExp]>([
    [{ z: NEVER }, /Unknown blackboard key "z"/],
    [{ y: 5 }, /key "y" must be an Observable/],
    [NEVER, /sensors must be an object with a sensor for each key/],
    [{ keys: [], source: NEVER }, /at least one key/],
    [{ keys: ['x', 'y'], source: NEVER, fallback: 0 }, /"x", "y": fallback must be an object/],
    [{ keys: ['x'], source: NEVER, fallback: { y: 0 } }, /fallback for "y", which it does not feed/],
    [{ y: { source: NEVER, status: 'gsp' } }, /Did you mean "gps"/],
    [{ y: { source: NEVER, status: 'y' } }, /names a key twice/],
    [{ y: { source: NEVER, staleAfter: 1 } }, /needs a fallback or a status/],
  ])('a bad sensor leaves no agent and no subscription: %#', (bad, message) => {
    const { world } = manualWorld();
    const x = new Subject();
    expect(() => world.spawn(tree, { sensors: [{ x }, bad as any] })).toThrow(message);
    expect([world.agents.size, x.observed]).toEqual([0, false]);
  });

  test('a seed decides the random stream whatever the world and id, and is saved', () => {
    const draws = (worldSeed: number, id: string, seed: number, isRestored = false) => {
      const numbers: number[] = [];
      const dice = treeOf(bt.action(({ random }) => void numbers.push(random(), random())));
      let { world } = manualWorld({ seed: worldSeed });
      world.spawn(dice, { id, seed, start: false });
      if (isRestored) ({ world } = restored(snapshot(world), { trees: [dice] }));
      world.agents.get(id)!.start();
      return numbers;
    };
    expect(draws(1, 'a', 7)).toEqual(draws(2, 'b', 7, true));
    expect(draws(1, 'a', 7)).not.toEqual(draws(1, 'a', 8));
  });
});

describe('a sensor for several keys', () => {
  test('each reading, the fallback and the status are one patch', () => {
    const { world, source, seen } = rover();
    source.next({ x: 1, y: 2, z: 'ignored' });
    world.advance(100);
    source.next({ x: 3, y: 4 });
    source.complete();
    expect(seen).toEqual(['0,0 waiting', '1,2 live', '-1,-1 stale', '3,4 live', '-1,-1 dead']);
    expect(world.stats().timers).toBe(0);
  });

  test('a key that a reading or the fallback leaves out keeps its value', () => {
    const { world, source, seen } = rover({ ...RULE, fallback: { x: undefined } });
    source.next({ x: 1, y: 2 });
    world.advance(90);
    source.next({ y: 3 });
    world.advance(90);
    expect(seen.at(-1)).toBe('1,3 live');
    world.advance(10);
    expect(seen.at(-1)).toBe('undefined,3 stale');
  });

  test('a reading that is no object is reported, and counts as silence', () => {
    const { world, errors, source, seen } = rover();
    world.advance(50);
    source.next(null);
    world.advance(50);
    expect([errors.map(String), seen.at(-1)]).toEqual([
      [expect.stringMatching(/"x", "y".*null/)],
      '-1,-1 stale',
    ]);
  });

  test('a bare node that is run has its keys and its status', () => {
    const node = bt.condition((bb: any) => bb.x + bb.y === 3 && bb.gps === 'dead');
    const sensors = [{ keys: ['x', 'y'], source: of({ x: 1, y: 2 }), status: 'gps' }];
    expect(collect(bt.run(node, { sensors })).values.at(-1)?.outcome).toBe('success');
  });

  test.each(DEPLOYS)('it goes stale on time, as one patch, after a %s', (_, deploy) => {
    const old = rover();
    old.source.next({ x: 1, y: 2 });
    old.world.advance(60);
    const { world } = deploy(old, tree, treeOf());
    const seen = watch(world);
    world.advance(39);
    expect(seen).toEqual(['1,2 live']);
    world.advance(1);
    expect(seen).toEqual(['1,2 live', '-1,-1 stale']);
  });

  test('it is saved incrementally, and replayed', () => {
    const { world } = manualWorld();
    const [recorder, saver] = [record(world), incrementalSaver(world)];
    const source = new Subject<any>();
    const waiting = treeOf(bt.waitUntil((bb: any) => bb.gps === 'stale'));
    world.spawn(waiting, { id: 'r', sensors: [{ source, ...RULE }] });
    const slices = [...saver.save()];
    source.next({ x: 1, y: 2 });
    slices.push(...saver.save());
    world.advance(100);
    const player = replay(recorder.take(), { trees: [waiting] });
    player.run();
    expect(player.world.agents.get('r')!.outcome).toBe('success');
    expect(watch(restored(slices, { trees: [waiting] }).world)).toEqual(['1,2 live']);
  });
});

describe('the status of a sensor', () => {
  test('it needs no fallback, and begins again when another sensor is connected', () => {
    const { world, errors, source, agent, seen } = rover({ keys: ['x'], status: 'gps' });
    source.next({ x: 1 });
    source.error(new Error('unplugged'));
    const connection = agent.blackboard.connect('x', NEVER, { status: 'gps', staleAfter: 50 });
    world.advance(50);
    connection.unsubscribe();
    expect(seen).toEqual(['0,0 waiting', '1,0 live', '1,0 dead', '1,0 waiting', '1,0 stale', '1,0 dead']);
    expect(errors).toHaveLength(1);
  });

  test('after a restore it stays as it was if the sensor is connected again, and is dead if not', () => {
    const rule = { keys: ['x'], status: 'gps' };
    const { world, source } = rover(rule);
    source.next({ x: 1 });
    const statuses = [() => [{ source: NEVER, ...rule }], undefined].map((sensors) => {
      const copy = restored(snapshot(world), { trees: [tree], sensors }).world;
      copy.advance(0);
      return watch(copy)[0];
    });
    expect(statuses).toEqual(['1,0 live', '1,0 dead']);
  });
});
