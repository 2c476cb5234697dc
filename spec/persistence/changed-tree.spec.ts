import fc from 'fast-check';
import * as bt from 'rx-behavior-tree';
import { diffTrees, reload, reloadInSlices, restoreAgent, snapshotAgent } from 'rx-behavior-tree/persistence';
import { DEPLOYS, manualWorld, restored, saved } from '../support/persistence.js';

const tree = (root, defaults = {}) => bt.defineTree<any>(defaults, root, { name: 'shop' });
const hold = (name?) => bt.action({ name });
const ann = ({ world }) => world.agents.get('ann');

function running(from, ms = 0) {
  const old = manualWorld();
  old.world.spawn(from, { id: 'ann' });
  old.world.advance(ms);
  return old;
}

describe.each(DEPLOYS)('%s', (_, deploy) => {
  test.each<[string, () => bt.Node<any>, () => bt.Node<any>, string, string]>([
    [
      'the rule of a parallel',
      () => bt.parallel([bt.wait(10), hold('a')]),
      () => bt.parallel([bt.wait(10), hold('a')], { success: 1 }),
      'done',
      'done',
    ],
    [
      'a fixed score',
      () =>
        bt.utility([
          { score: 2, node: hold('a') },
          { score: 1, node: hold('b') },
        ]),
      () =>
        bt.utility([
          { score: 0.5, node: hold('a') },
          { score: 1, node: hold('b') },
        ]),
      'running',
      'done',
    ],
    [
      'the cases of a match',
      () => bt.match(() => 'x', { x: hold('a'), y: hold('b') }),
      () => bt.match(() => 'x', { y: hold('a'), x: hold('b') }),
      'running',
      'done',
    ],
    [
      'the hooks of an action',
      () => hold('a'),
      () => bt.action({ name: 'a', run: () => true }),
      'done',
      'done',
    ],
  ])('weighs a tree of the same shape again if %s changed', (_, before, after, root, a) => {
    const from = tree(before());
    const next = deploy(running(from, 50), from, tree(after()));
    next.world.advance(1);
    expect([ann(next).state, ann(next).node('a').state]).toEqual([root, a]);
    expect(next.errors).toEqual([]);
  });

  test('inserting or removing an unnamed step repeats nothing and skips nothing', () => {
    const edits = fc.record({
      count: fc.integer({ min: 2, max: 6 }),
      at: fc.nat(),
      place: fc.nat(),
      adds: fc.boolean(),
    });
    const check = ({ count, at, place, adds }) => {
      const done: number[] = [];
      // Steps differ in their code, as real ones do.
      const step = (id) => bt.sequence([bt.wait(100 + id), bt.action(() => void done.push(id))]);
      const ids = [...Array(count).keys()];
      const [current, position] = [at % count, place % (count + Number(adds))];
      const newIds = adds ? ids.toSpliced(position, 0, 9) : ids.toSpliced(position, 1);
      const from = tree(bt.sequence(ids.map(step)));
      const next = deploy(running(from, current * 103 + 50), from, tree(bt.sequence(newIds.map(step))));
      next.world.advance(2000);
      const ahead = newIds.filter((id) => (id === 9 ? position > current : id >= current));
      expect(done).toEqual([...ids.slice(0, current), ...ahead]);
      expect(next.errors).toEqual([]);
    };
    fc.assert(fc.property(edits, check), { seed: 1, numRuns: 150 });
  });

  test("an unnamed action's state never goes to another's hooks", () => {
    const calls: string[] = [];
    const pay = () =>
      bt.action({ init: () => void calls.push('pay'), stop: () => void calls.push('refund') });
    const greet = () => bt.action({ run: () => true, stop: () => void calls.push('wave') });
    const from = tree(bt.sequence([pay()]));
    const next = deploy(running(from), from, tree(bt.sequence([greet(), pay()])));
    void ann(next).stop();
    expect(calls).toEqual(['pay', 'refund']);
  });

  test('a sequence fails and says so if its running step cannot be told from its siblings', () => {
    const steps = (count) => tree(bt.sequence(Array.from({ length: count }, () => bt.wait(100))));
    const from = steps(3);
    const next = deploy(running(from, 150), from, steps(4));
    expect(ann(next).outcome).toBe('failure');
    expect(next.errors.map(({ message }) => message)).toEqual([
      expect.stringMatching(/cannot be told apart/),
    ]);
  });

  test('the item of a removed consume goes back to the head of its queue', () => {
    const from = tree(bt.consume<any>('orders', hold(), { name: 'serve' }), { orders: ['ale', 'gin'] });
    const next = deploy(running(from), from, tree(hold('rest'), { orders: [] }));
    expect(ann(next).blackboard.get('orders')).toEqual(['ale', 'gin']);
  });

  test('a node that has moved elsewhere runs its stop once, with its memory', () => {
    const stops: unknown[] = [];
    const sit = () =>
      bt.action({
        name: 'sit',
        memory: () => ({ seat: 0 }),
        init: ({ memory }) => void (memory.seat = 4),
        stop: ({ memory }) => void stops.push(memory.seat),
      });
    const from = tree(bt.sequence([sit()]));
    const next = deploy(running(from), from, tree(bt.sequence([bt.wait(50), bt.timeout(9, sit())])));
    expect([stops, next.errors]).toEqual([[4], []]);
  });

  test('a value that has no key is reported with its agent, key and value', () => {
    const from = tree(hold('a'), { gold: 7 });
    const next = deploy(running(from), from, tree(hold('a'), { coins: 0 }));
    expect(next.errors).toMatchObject([{ agentId: 'ann', path: 'gold', cause: { value: 7 } }]);
  });

  test('migrate moves values to new keys before any guard reads them', () => {
    const root = (key) => bt.when<any>((bb) => bb[key] > 0, hold('a'), { name: 'rich' });
    const from = tree(root('gold'), { gold: 7, hp: 3 });
    const migrate = ({ gold }, id) => ({ coins: gold * 100, owner: id });
    const next = deploy(running(from), from, tree(root('coins'), { coins: 0, hp: 9, owner: '' }), {
      migrate,
    });
    expect({ ...ann(next).blackboard.values }).toEqual({ coins: 700, hp: 3, owner: 'ann' });
    expect([ann(next).state, next.errors]).toEqual(['running', []]);
  });
});

test('a restore reports each stop that cannot run, with its agent and path', () => {
  const from = tree(bt.sequence([bt.action({ name: 'sit', stop() {} })], { name: 'pub' }));
  const { errors } = restored(saved(running(from).world), {
    trees: [tree(bt.sequence([hold('sing')], { name: 'pub' }))],
  });
  expect(errors).toMatchObject([
    { agentId: 'ann', path: 'pub/sit', message: expect.stringMatching(/stop cannot run/) },
  ]);
});

test('restoreAgent takes migrate too, and adds no agent if that throws', () => {
  const data = snapshotAgent(ann(running(tree(hold('a'), { gold: 7 }))));
  const { world } = manualWorld();
  const trees = [tree(hold('a'), { coins: 0 })];
  const broken = () => JSON.parse('{');
  expect(() => restoreAgent(world, data, { trees, migrate: broken })).toThrow(
    /"migrate" has thrown for agent "ann"/,
  );
  expect(world.agents.size).toBe(0);
  expect(
    restoreAgent(world, data, { trees, migrate: ({ gold }) => ({ coins: gold }) }).blackboard.get('coins'),
  ).toBe(7);
});

test('diffTrees says what would be kept, restarted, dropped and added', () => {
  const old = tree(bt.sequence([hold('a'), hold('b'), hold('c')], { name: 'day' }), { gold: 0 });
  const next = tree(bt.sequence([hold('a'), bt.invert(hold('b'), { name: 'not' })], { name: 'day' }));
  expect(diffTrees(old, next)).toEqual({
    kept: [
      { from: 'day', to: 'day' },
      { from: 'day/a', to: 'day/a' },
    ],
    restarted: ['day/b'],
    dropped: ['day/c'],
    added: ['day/not', 'day/not/b'],
    ambiguous: [],
    droppedKeys: ['gold'],
  });
});

test('reload can move one agent, and a world with both versions is saved and restored', () => {
  const [from, to] = [tree(bt.sequence([hold('old')])), tree(bt.sequence([hold('new')]))];
  const old = running(from);
  const bob = old.world.spawn(from, { id: 'bob' });
  expect(reload(ann(old), from, to)).toBe(1);
  expect([ann(old).node('new').state, bob.node('old').state]).toEqual(['running', 'running']);
  const { world } = restored(saved(old.world), { trees: [to] });
  expect([...world.agents.values()].map((agent) => agent.node('new').state)).toEqual(['running', 'running']);
});

test('a reload in slices lets the world run between them, and also moves agents spawned meanwhile', () => {
  const [from, to] = [tree(bt.sequence([hold('old')])), tree(bt.sequence([hold('new')]))];
  const { world } = manualWorld();
  const agents = Array.from({ length: 100 }, () => world.spawn(from));
  let time = 0;
  const clock = jest.spyOn(performance, 'now').mockImplementation(() => time++);
  const counts: number[] = [];
  for (const count of reloadInSlices(world, from, to)) {
    if (counts.push(count) === 1) agents.push(world.spawn(from));
    world.advance(10);
  }
  clock.mockRestore();
  expect(counts.length).toBeGreaterThan(2);
  expect(counts.reduce((a, b) => a + b)).toBe(101);
  expect(agents.filter((agent) => agent.node('new').state !== 'running')).toEqual([]);
});
