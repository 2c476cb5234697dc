// Work is counted in calls of guards, which is the same on every machine.
import * as bt from 'rx-behavior-tree';
import { Subject } from 'rxjs';
import { leaf, on } from '../support/leaves.js';
import { emptyStage, stage } from '../support/stage.js';

const many = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, i) => make(i));
const nest = (depth, inner, wrap) => many(depth, () => 0).reduce(wrap, inner);

describe('a deep tree', () => {
  test('of guarded selectors starts, fails and stops at the limit of depth', () => {
    const s = stage(
      nest(511, leaf('a'), (child) => bt.selector([on('x', child), bt.condition(() => false)])),
      { x: 1 },
    );
    expect(s.agent.node('a').state).toBe('running');
    s.bb.set('x', 0);
    expect([s.agent.outcome, s.count('a.stop')]).toEqual(['failure', 1]);
  });

  test('of utility nodes reads each score once to start', () => {
    const score = jest.fn((bb) => bb.x);
    const s = stage(
      nest(40, leaf('a'), (node) => bt.utility([{ score, node }])),
      { x: 1 },
    );
    expect([s.agent.node('a').state, score.mock.calls.length]).toEqual(['running', 40]);
  });
});

describe('a wide selector', () => {
  test('reads only the changed guard to switch', () => {
    const guard = jest.fn((bb, index) => bb[`k${index}`]);
    const branches = many(500, (index) => bt.when((bb) => guard(bb, index), leaf(`b${index}`)));
    const s = stage(
      bt.selector([...branches, leaf('idle')]),
      Object.fromEntries(many(500, (i) => [`k${i}`, false])),
    );
    guard.mockClear();
    s.bb.set('k499', true);
    expect(s.agent.node('b499').state).toBe('running');
    expect(new Set(guard.mock.calls.map(([, index]) => index))).toEqual(new Set([499]));
  });

  test('reads each guard a few times while all its branches fail in turn', () => {
    const guard = jest.fn((bb) => bb.x);
    const s = stage(
      bt.selector(
        many(500, () =>
          bt.when(
            guard,
            bt.action(() => false),
          ),
        ),
      ),
      { x: 1 },
    );
    expect(s.agent.outcome).toBe('failure');
    expect(guard.mock.calls.length).toBeLessThanOrEqual(3 * 500);
  });
});

describe('a crowd', () => {
  test('of idle workers takes shared jobs in the order of spawning, one job each', () => {
    const { world } = emptyStage();
    const board = world.blackboard({ jobs: [] as number[] });
    const tree = bt.defineTree<any>(
      { jobs: [], job: -1 },
      bt.forever(bt.consume('jobs', bt.wait(10), { into: 'job' })),
    );
    const agents = many(5, () => world.spawn(tree, { shared: [board] }));
    for (const job of [7, 8, 9]) board.push('jobs', job);
    expect(agents.map(({ blackboard }) => blackboard.get('job'))).toEqual([7, 8, 9, -1, -1]);
  });

  test('is not woken by the entry guard of the branch that it is running', () => {
    const { world } = emptyStage();
    const guard = jest.fn((bb) => bb.level);
    const board = world.blackboard({ level: 1 });
    const tree = bt.defineTree<any>(
      { level: 1 },
      bt.selector([bt.sequence([bt.condition(guard), leaf('a')]), leaf('b')]),
    );
    many(10, () => world.spawn(tree, { shared: [board] }));
    guard.mockClear();
    for (let level = 2; level < 50; level++) board.set('level', level);
    expect(guard.mock.calls.length).toBeLessThanOrEqual(10);
  });

  test('leaves a Subject whole, and leaves its other observers there', () => {
    const { world } = emptyStage();
    const bell = new Subject<boolean>();
    const other = jest.fn();
    const tree = bt.defineTree({}, bt.waitUntil(bell));
    const agents = many(2500, () => world.spawn(tree));
    const subscription = bell.subscribe(other);
    bell.next(true);
    bell.next(true);
    subscription.unsubscribe();
    expect(agents.filter(({ outcome }) => outcome !== 'success')).toEqual([]);
    expect([other.mock.calls.length, bell.observed]).toEqual([2, false]);
  });
});

test('a guard reads a long queue as the array that it is', () => {
  const seen: unknown[] = [];
  const look = ({ jobs }) =>
    void seen.push([
      jobs.length,
      jobs[0],
      jobs.at(-1),
      jobs.includes(50),
      [...jobs].length,
      Array.isArray(jobs),
    ]);
  const s = stage(bt.waitUntil(look), { jobs: [] });
  s.world.batch(() => many(100, (job) => s.bb.push('jobs', job)));
  expect(seen.at(-1)).toEqual([100, 0, 99, true, 100, true]);
});

test('among many filters of world.events, each hears its own nodes, in the order of subscribing', () => {
  const { world } = emptyStage();
  const heard: string[] = [];
  for (const [index, node] of [...many(20, (i) => `other${i}`), 'a', undefined, 'a'].entries())
    world.events({ node, state: 'running' }).subscribe(() => heard.push(`${index}`));
  world.spawn(bt.defineTree({}, leaf('a')));
  expect(heard).toEqual(['20', '21', '22']);
});
