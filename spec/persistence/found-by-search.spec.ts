// The smallest case of each fault that the properties in spec/properties have found.
import * as bt from 'rx-behavior-tree';
import {
  record,
  reload,
  replay,
  restore,
  restoreAgent,
  snapshot,
  snapshotAgent,
} from 'rx-behavior-tree/persistence';
import { NEVER, of, VirtualTimeScheduler, throwError, timer } from 'rxjs';

type Board = { a: number; jobs: number[] };
type Node = bt.Node<Board>;

const treeOf = (root: Node) => bt.defineTree<Board>({ a: 0, jobs: [] }, root, { name: 'tree' });
const idle = (name: string): Node => bt.action<Board>({ name });
const slowly = (ctx: { scheduler: bt.Context<Board>['scheduler'] }) => timer(50, ctx.scheduler);
const isA = (bb: Board) => bb.a;

/** One running agent. `events` and `errors` hold what has happened since the last save or reload. */
class Game {
  world: bt.World;
  events: bt.LifecycleEvent[] = [];
  errors: Error[] = [];
  private tree: bt.Tree<Board>;

  constructor(root: Node, evaluation?: bt.Evaluation, clock: bt.WorldOptions['clock'] = 'manual') {
    this.world = bt.createWorld({ clock });
    this.listen(this.world);
    this.world.spawn((this.tree = treeOf(root)), { id: 'agent', evaluation });
  }

  get agent() {
    return this.world.agents.get('agent') as bt.Agent<Board>;
  }

  restore(root?: Node) {
    const data = JSON.stringify(snapshot(this.world));
    this.events.length = this.errors.length = 0;
    if (root) this.tree = treeOf(root);
    this.world = restore(data, { clock: 'manual', trees: [this.tree], prepare: (it) => this.listen(it) });
  }

  reload(root: Node) {
    this.events.length = this.errors.length = 0;
    reload(this.world, this.tree, (this.tree = treeOf(root)));
  }

  private listen(world: bt.World) {
    world.events$.subscribe((event) => this.events.push(event));
    world.errors$.subscribe((error) => this.errors.push(error));
  }
}

describe('after a restore', () => {
  const failed = () => bt.when<Board>({ observe: () => throwError(() => new Error('lost')) }, idle('never'));

  test('a failed branch of a suspended selector stays failed, although its guard returns an object', () => {
    const attempt = bt.when(
      (bb: Board) => bb.jobs,
      bt.action<Board>(() => false),
    );
    const rest = bt.selector([attempt, idle('rest')]);
    let isBusy = false;
    const work = bt.when<Board>(() => isBusy, idle('work'));
    const game = new Game(bt.selector([work, rest], { preempt: 'suspend' }), 'frame');
    isBusy = true;
    game.world.advance(16);
    game.restore();
    isBusy = false;
    game.world.advance(16);
    expect(game.events.filter(({ node }) => node.name === 'rest').map(({ state }) => state)).toEqual([
      'resuming',
      'running',
    ]);
  });

  test('a stream guard that has failed is not subscribed again', () => {
    const game = new Game(bt.selector([failed(), idle('rest')]));
    game.restore();
    expect(game.errors).toEqual([]);
  });

  test('the error of a stream guard does not count as a change', () => {
    const game = new Game(bt.selector([bt.when(isA, idle('work')), failed(), idle('rest')]), 30);
    game.agent.blackboard.set('a', 1);
    game.restore();
    expect(game.events).toEqual([]);
  });

  test('a guard that nothing was watching does not report the same error again', () => {
    const poll = () => {
      throw new Error('lost');
    };
    const game = new Game(
      bt.forever(bt.selector<Board>([bt.when<Board>({ poll }, idle('never')), bt.action(() => {})])),
    );
    expect(game.errors).toHaveLength(1);
    game.restore();
    game.world.advance(10);
    expect(game.errors).toEqual([]);
  });

  test('a guard that has become a polled one is polled', () => {
    let isOpen = true;
    const game = new Game(bt.when<Board>((bb) => !bb.a, idle('work')));
    game.restore(bt.when<Board>({ poll: () => isOpen }, idle('work')));
    isOpen = false;
    game.world.advance(20);
    expect(game.agent.state).toBe('done');
  });

  test('a result that came in during a suspension stands when the tree is stopped', () => {
    const game = new Game(bt.selector([bt.action<Board>({ run: () => {}, stop: slowly })]));
    game.agent.suspend();
    game.world.advance(50);
    game.restore();
    void game.agent.stop();
    expect(game.agent.outcome).toBe('success');
  });

  test.each([false, true])('so does that of an uninterruptible child (saved: %s)', (isSaved) => {
    const game = new Game(bt.selector<Board>([bt.uninterruptible(bt.wait(5))]));
    game.agent.suspend();
    game.world.advance(5);
    if (isSaved) game.restore();
    void game.agent.stop();
    expect(game.agent.outcome).toBe('success');
  });

  test("a periodic agent's turn names a written key, although the guard has been read since", () => {
    const causes = [false, true].map((isSaved) => {
      const work = bt.action<Board>({ init: ({ blackboard }) => blackboard.set('a', 0) });
      const game = new Game(
        bt.forever(bt.selector([bt.when(isA, work, { releaseAfter: 5 }), bt.wait<Board>(5)])),
        30,
      );
      game.agent.blackboard.set('a', 1);
      game.world.advance(5);
      if (isSaved) game.restore();
      game.world.advance(30);
      return game.events.find(({ node, state }) => node.kind === 'when' && state === 'stopping')?.cause;
    });
    expect(causes).toMatchObject([{ keys: ['a'] }, { keys: ['a'] }]);
  });

  test('a start has the cause that it has in the saved world', () => {
    const causes = [false, true].map((isSaved) => {
      const game = new Game(
        bt.forever(bt.selector<Board>([bt.consume('jobs', idle('work')), bt.condition(isA)])),
      );
      game.agent.blackboard.set('a', 1);
      game.agent.blackboard.push('jobs', 1);
      if (isSaved) game.restore();
      game.world.advance(5);
      return game.events.filter(({ node }) => node.name === 'work').map(({ cause }) => cause);
    });
    expect(causes).toEqual([
      [undefined, undefined],
      [undefined, undefined],
    ]);
  });
});

test('a periodic agent reads a polled guard afresh as its selector starts again, restored or not', () => {
  let isSeen = false;
  const tree = treeOf(
    bt.forever(bt.selector([bt.when(() => isSeen, idle('chase')), bt.when(isA, bt.wait<Board>(10))])),
  );
  const world = bt.createWorld({ clock: 'manual' });
  world.events$.subscribe();
  world.spawn(tree, { id: 'a', evaluation: 1000, blackboard: { a: 1 } }).blackboard.set('a', 2);
  world.advance(10);
  const worlds = [world, restore(snapshot(world), { trees: [tree], clock: 'manual' })];
  isSeen = true;
  for (const each of worlds) each.advance(10);
  expect(worlds.map(({ agents }) => agents.get('a')!.node('chase').state)).toEqual(['running', 'running']);
});

test('a restored periodic agent tries a failed branch again at its turn, and no sooner', () => {
  const hasJobs = (bb: Board) => bb.jobs.length > 0;
  const branch = bt.selector([
    bt.when(hasJobs, idle('serve')),
    bt.when(isA, idle('work')),
    bt.action<Board>(() => false),
  ]);
  const tree = treeOf(bt.selector([branch, idle('rest')]));
  const world = bt.createWorld({ clock: 'manual' });
  world.spawn(tree, { id: 'a', evaluation: 30 }).blackboard.set('a', 1);
  const copy = restore(snapshot(world), { trees: [tree], clock: 'manual' });
  const work = copy.agents.get('a')!.node('work');
  expect(work.state).toBe('none');
  copy.advance(30);
  expect(work.state).toBe('running');
});

describe('after a reload', () => {
  test('an action is still initializing', () => {
    const root = () => bt.action<Board>({ init: slowly });
    const game = new Game(root());
    game.reload(root());
    expect(game.agent.state).toBe('initializing');
  });

  test('a parent still waits for the child that has decided it', () => {
    const root = () => bt.forceSuccess(bt.action<Board>({ run: () => {}, stop: slowly }));
    const game = new Game(root());
    game.reload(root());
    expect(game.events).toEqual([]);
  });

  test('a selector that has yielded still waits for its frame', () => {
    const root = () =>
      bt.selector<Board>(
        [
          bt.when(
            isA,
            bt.action<Board>(() => {}),
          ),
          idle('rest'),
        ],
        { preempt: 'suspend' },
      );
    const game = new Game(root());
    game.agent.blackboard.set('a', 1);
    game.reload(root());
    expect(game.events).toEqual([]);
  });

  test('a periodic agent takes its turn although the guards that were due are gone', () => {
    const game = new Game(bt.selector([bt.when(isA, idle('work')), idle('rest')]), 30);
    game.agent.blackboard.set('a', 1);
    game.restore(idle('other'));
    game.world.advance(60);
    expect(game.agent.state).toBe('running');
  });

  test('no branch starts while another is still suspending', () => {
    const kept = () => [
      bt.when((bb: Board) => bb.a === 2, idle('top'), { name: 'high' }),
      bt.when(isA, bt.action<Board>({ suspend: slowly }), { name: 'middle' }),
    ];
    const game = new Game(bt.selector([...kept(), idle('rest')], { preempt: 'suspend' }));
    game.agent.blackboard.set('a', 1);
    game.agent.blackboard.set('a', 2);
    game.reload(bt.selector(kept(), { preempt: 'suspend' }));
    expect(game.agent.node('top').state).toBe('none');
    game.world.advance(50);
    expect(game.agent.node('top').state).toBe('running');
  });

  test('a key that was given an item keeps what was written since', () => {
    const root = () => bt.forEach((_: Board) => [1], idle('work'), { into: 'a' });
    const game = new Game(root());
    game.agent.blackboard.set('a', 2);
    game.reload(root());
    expect(game.agent.blackboard.values.a).toBe(2);
  });

  test('a suspended parent stays silent when a child with a result is removed', () => {
    const done = bt.forceSuccess(bt.action<Board>({ run: () => {}, stop: slowly }));
    const game = new Game(bt.selector([done], { name: 'root' }));
    game.agent.suspend();
    game.world.advance(50);
    game.reload(bt.selector([idle('other')], { name: 'root' }));
    expect(game.events.filter(({ node }) => node.name === 'root')).toEqual([]);
  });

  test('a selector that no longer pre-empts goes on, although it had only a suspended branch', () => {
    const branches = [
      bt.when(
        isA,
        bt.action<Board>(() => {}),
      ),
      idle('rest'),
    ];
    const game = new Game(bt.selector(branches, { preempt: 'suspend' }));
    game.agent.blackboard.set('a', 1);
    game.reload(bt.selector(branches, { reactive: false }));
    expect(game.agent.outcome).toBe('success');
  });

  test('the filtered guard of a node that is stopping is not read', () => {
    const guard = jest.fn(isA);
    const root = () =>
      bt.selector([bt.when(guard, idle('work'), { releaseAfter: 35 }), bt.action<Board>({ stop: slowly })]);
    const game = new Game(root());
    void game.agent.stop();
    guard.mockClear();
    game.reload(root());
    expect(guard).not.toHaveBeenCalled();
  });

  test('a filter that has lost its host keeps no timer', () => {
    const host = new VirtualTimeScheduler();
    const check = bt.condition<Board>((bb) => !bb.a, { releaseAfter: 50 });
    const game = new Game(bt.selector([bt.sequence([check, idle('work')])]), 'events', host);
    game.agent.blackboard.set('a', 1);
    game.reload(bt.selector([bt.sequence([idle('work'), check])]));
    void game.agent.stop();
    expect(host.actions).toEqual([]);
  });

  test('a selector whose branch is stopping still watches its guards', () => {
    const guard = (bb: Board) => {
      if (bb.a === 2) throw new Error('lost');
      return bb.a;
    };
    const root = () => bt.selector([bt.when(guard, idle('work')), bt.action<Board>({ stop: slowly })]);
    const game = new Game(root());
    game.agent.blackboard.set('a', 1);
    game.reload(root());
    game.agent.blackboard.set('a', 2);
    expect(game.errors).toHaveLength(1);
  });

  test('a selector that no longer suspends stops the branch that it still holds, without an error', () => {
    const branches = [bt.when(isA, bt.wait<Board>(10)), idle('rest')];
    const game = new Game(bt.selector(branches, { preempt: 'suspend' }));
    game.agent.blackboard.set('a', 1);
    game.reload(bt.selector(branches));
    game.world.advance(10);
    expect([game.errors, game.agent.node('rest').outcome]).toEqual([[], 'stopped']);
  });

  test('a suspended selector that no longer reacts resumes the only branch that it holds', () => {
    const game = new Game(bt.selector([bt.when(isA, idle('work')), idle('rest')], { preempt: 'suspend' }));
    game.agent.blackboard.set('a', 1);
    game.agent.suspend();
    game.reload(bt.selector([idle('rest')], { preempt: 'suspend' }));
    game.reload(bt.selector([idle('rest')], { reactive: false }));
    game.agent.resume();
    expect([game.errors, game.agent.node('rest').state]).toEqual([[], 'running']);
  });

  test('a removed branch that had ended while it was being suspended leaves the active one alone', () => {
    const shielded = bt.uninterruptible(bt.wait<Board>(10));
    const game = new Game(bt.selector([bt.when(isA, idle('work')), shielded], { preempt: 'suspend' }));
    game.agent.blackboard.set('a', 1);
    game.world.advance(10);
    game.reload(bt.selector([bt.when(isA, idle('work'))], { preempt: 'suspend' }));
    expect([game.errors, game.agent.node('work').state]).toEqual([[], 'running']);
  });

  test('a stream leaf is still sent its commands', () => {
    const heard: string[] = [];
    const root = () =>
      bt.fromStream<Board>((commands$) => {
        commands$.subscribe((command) => heard.push(command));
        return NEVER;
      });
    const game = new Game(root());
    game.reload(root());
    void game.agent.stop();
    expect(heard).toEqual(['stop']);
  });
});

test.each([
  [bt.SUCCESS, 'success'],
  [bt.fail('no path'), 'failure'],
  [throwError(() => new Error('no map')), 'failure'],
])(
  'a subtree that ends just as its agent is suspended keeps its result through restores',
  (result, outcome) => {
    const last = bt.action<Board>({ run: () => result, stop: () => game.agent.suspend() });
    const job = bt.sequence([bt.wait<Board>(10), last]);
    const game: Game = new Game(bt.subtree<Board>(() => job));
    game.world.advance(10);
    for (let restores = 0; restores < 2; restores++) {
      game.restore();
      expect([game.agent.state, game.errors]).toEqual(['suspended', []]);
    }
    game.agent.resume();
    expect(game.agent.outcome).toBe(outcome);
  },
);

test('a replay tells two versions with the same code apart when the first agent has the newer one', () => {
  const versionFor = (wanted: number) => treeOf(bt.waitUntil((bb: Board) => bb.a === wanted));
  const [old, next] = [versionFor(1), versionFor(2)];
  const world = bt.createWorld({ clock: 'manual' });
  const agents = ['first', 'second'].map((id) => world.spawn(old, { id }));
  reload(agents[0]!, old, next);
  const recorder = record(world);
  for (const agent of agents) agent.blackboard.set('a', 1);
  const played = replay(recorder.take(), { trees: [old, next] });
  played.run();
  expect([...played.world.agents.values()].map(({ state }) => state)).toEqual(['running', 'done']);
});

test('a reload does not ask preempt again about a branch of an ifElse that is already stopping', () => {
  const root = () =>
    bt.ifElse(isA, idle('then'), bt.action<Board>({ name: 'slow', stop: slowly }), {
      preempt: (_from, _to, bb) => (bb.jobs.length > 0 ? 'abort' : 'stop'),
    });
  const game = new Game(root());
  game.agent.blackboard.set('a', 1);
  game.agent.blackboard.push('jobs', 1);
  game.reload(root());
  expect(game.agent.node('slow').state).toBe('stopping');
});

describe('a replay follows', () => {
  function stateAfterReplay(recorder, trees, id = 'agent') {
    const played = replay(recorder.take(), { trees });
    played.run();
    return played.world.agents.get(id)!.state;
  }

  test('a reload that turns a polled guard into an Observable', () => {
    const [old, next] = [{ poll: () => false }, of(true)].map((guard) =>
      treeOf(bt.waitUntil<Board>(guard, { name: 'door', holdFor: 5 })),
    );
    const world = bt.createWorld({ clock: 'manual' });
    const recorder = record(world);
    world.spawn(old, { id: 'agent' });
    reload(world, old, next);
    world.advance(5);
    expect(stateAfterReplay(recorder, [old, next])).toBe('done');
  });

  test('a restored agent whose async hook has just written', async () => {
    const work = bt.action<Board>(({ blackboard, resumed }) => {
      if (resumed) blackboard.set('a', 1);
      return new Promise(() => {});
    });
    const tree = treeOf(bt.when((bb: Board) => !bb.a, work));
    const world = bt.createWorld({ clock: 'manual' });
    const data = snapshotAgent(world.spawn(tree));
    const recorder = record(world);
    restoreAgent(world, data, { id: 'copy', trees: [tree] });
    await new Promise((resolve) => setImmediate(resolve));
    expect(stateAfterReplay(recorder, [tree], 'copy')).toBe('done');
  });
});
