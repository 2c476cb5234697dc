import * as bt from 'rx-behavior-tree';
import { record, reload, replay } from 'rx-behavior-tree/persistence';
import { collect } from '../support/async.js';
import { on, takes } from '../support/leaves.js';
import { manualWorld, restored, saved } from '../support/persistence.js';

const hold = (name, hooks = {}) => bt.action<any>({ name, ...hooks });
const treeOf = (root) => bt.defineTree<any>({ slots: 0, seat: null, angry: true, alarm: false }, root);
const fighter = (options = {}, attack = hold('attack'), idle = hold('idle')) =>
  treeOf(bt.forever(bt.selector([on('angry', bt.claim('slots', attack, options)), idle])));

function crowd(tree, count, slots: unknown = 2) {
  const { world, errors } = manualWorld();
  const board = world.blackboard<any>({ slots }, { name: 'ring' });
  const agents = Array.from({ length: count }, (_, id) =>
    world.spawn<any, unknown>(tree, { id: String(id), shared: [board] }),
  );
  return { world, board, agents, errors, tree };
}
const doing = (world, name = 'attack') =>
  [...world.agents.values()]
    .filter((agent) => agent.node(name).state === 'running')
    .map(({ id }) => id)
    .join('');

test('at most so many hold it, and the key has what is free', () => {
  const { world, board } = crowd(fighter(), 6);
  expect([doing(world), board.get('slots')]).toEqual(['01', 0]);
});

test('waiters are served in turn, and one who has just let go joins the back', () => {
  const { world } = crowd(fighter({}, bt.wait(100, { name: 'attack' })), 6);
  expect([1, 2, 3].map(() => (world.advance(100), doing(world)))).toEqual(['23', '45', '01']);
});

test.each<[string, (agent: bt.Agent<any>) => unknown]>([
  ['a guard', (agent) => agent.blackboard.set('angry', false)],
  ['stop', (agent) => agent.stop()],
  ['destroy', (agent) => agent.destroy()],
  ['reset', (agent) => agent.reset()],
])('%s gives the unit back', (_, exit) => {
  const { world, agents } = crowd(fighter(), 4);
  exit(agents[0]);
  expect(doing(world)).toBe('12');
});

test.each([true, false])('claims that run side by side in one agent take turns too (wait: %s)', (wait) => {
  const served: string[] = [];
  const work = (name) => bt.sequence([bt.action(() => void served.push(name)), bt.wait(10)]);
  const loops = ['a', 'b', 'c'].map((name) => bt.forever(bt.claim<any>('slots', work(name), { wait })));
  crowd(treeOf(bt.parallel(loops)), 1, 1).world.advance(55);
  expect(served.join('')).toBe('abcabc');
});

test("at an agent's turn its higher branch gets the unit, even if a lower one has waited longer", () => {
  const claim = (name) => bt.claim<any>('slots', hold(name));
  const tree = treeOf(bt.selector([on('alarm', claim('attack')), claim('train'), hold('idle')]));
  const { world, board, agents } = crowd(tree, 1, 0);
  agents[0].blackboard.set('alarm', true);
  board.set('slots', 1);
  expect([doing(world), doing(world, 'train')]).toEqual(['0', '']);
});

test('a claim within another of the same key is ready only if there are units for both', () => {
  const { world, board, errors } = crowd(fighter({}, bt.claim<any>('slots', hold('attack'))), 2, 3);
  expect([doing(world), doing(world, 'idle'), board.get('slots')]).toEqual(['0', '1', 1]);
  world.advance(5000, { step: 16 });
  board.set('slots', 2);
  expect([doing(world), board.get('slots'), errors]).toEqual(['01', 0, []]);
});

test('a failure gives it back too', () => {
  const { board } = crowd(fighter({}, hold('attack', { run: () => false })), 4);
  expect(board.get('slots')).toBe(2);
});

test('one freed unit disturbs one waiter, and reads no guard of the others', () => {
  let [reads, stops] = [0, 0];
  const options = { score: () => ++reads };
  const { agents } = crowd(
    fighter(options, hold('attack'), hold('idle', { stop: () => void stops++ })),
    500,
    ['a'],
  );
  reads = 0;
  agents[0].blackboard.set('angry', false);
  expect([stops, reads < 5]).toEqual([1, true]);
});

test('the unit is reserved while a lower branch stops, and goes on to the next if it is no longer wanted', () => {
  const { world, board, agents } = crowd(
    fighter({}, hold('attack'), hold('idle', { stop: takes(50) })),
    3,
    0,
  );
  board.set('slots', 1);
  expect([board.get('slots'), doing(world, 'idle')]).toEqual([0, '12']);
  agents[0].blackboard.set('angry', false);
  world.advance(50);
  expect([board.get('slots'), doing(world), doing(world, 'idle')]).toEqual([0, '1', '02']);
});

test('a suspended or frozen waiter is skipped, and is served once it is back', () => {
  const { world, board, agents } = crowd(fighter(), 3, 0);
  agents[0].suspend();
  agents[1].timeScale = 0;
  board.set('slots', 1);
  expect(doing(world)).toBe('2');
  agents[1].timeScale = 1;
  agents[0].resume();
  board.set('slots', 2);
  expect(doing(world)).toBe('012');
});

test('a write sets what is free, and holders still give theirs back', () => {
  const { world, board } = crowd(fighter(), 2);
  board.set('slots', 5);
  void world.stop();
  expect(board.get('slots')).toBe(7);
});

test('a unit goes back to the board that it came from', () => {
  const { world, board, agents } = crowd(fighter(), 2, 1);
  const other = world.blackboard({ slots: 0 });
  for (const agent of agents) agent.share([other]);
  agents[0].blackboard.set('angry', false);
  expect([board.get('slots'), doing(world)]).toEqual([1, '']);
  other.set('slots', 1);
  expect(doing(world)).toBe('1');
});

test('from a list it takes the item with the best score, and skips a waiter that wants none that is free', () => {
  const score = (seat, bb) => (bb.alarm && seat < 3 ? 0 : seat);
  const { world, board, agents } = crowd(fighter({ into: 'seat', score }), 4, [1, 3]);
  expect(agents.map(({ blackboard }) => blackboard.get('seat'))).toEqual([3, 1, null, null]);
  agents[2].blackboard.set('alarm', true);
  agents[1].destroy();
  agents[0].destroy();
  expect([doing(world), agents[2].blackboard.get('seat'), board.get('slots')]).toEqual(['23', 3, []]);
});

test('it fails if nothing is free, or with wait, queues', () => {
  const step = (wait) => treeOf(bt.claim('slots', bt.wait(100, { name: 'attack' }), { wait }));
  expect(crowd(step(false), 3).agents[2].outcome).toBe('failure');
  const { world } = crowd(step(true), 5);
  expect([1, 2].map(() => (world.advance(100), doing(world)))).toEqual(['23', '4']);
});

test.each([
  [false, '', '0'],
  [true, '1', '1'],
])('with releaseOnSuspend %p, a suspended holder leaves %p at work', (releaseOnSuspend, during, after) => {
  const { world, agents, board } = crowd(fighter({ releaseOnSuspend }), 2, 1);
  agents[0].suspend();
  expect(doing(world)).toBe(during);
  agents[0].resume();
  expect([doing(world), board.get('slots')]).toEqual([after, 0]);
});

test('a key that holds neither a count nor a list is reported', () => {
  expect(crowd(fighter(), 1, 'two').errors[0].message).toMatch(/"slots" is claimed.*a number or an array/);
});

describe('with persistence', () => {
  const handingOver = () =>
    fighter({}, bt.wait(100, { name: 'attack' }), bt.lifecycle({ name: 'idle', stop: bt.wait(30) }));
  const future = (world) => Array.from({ length: 12 }, () => (world.advance(50), doing(world)));
  function midway() {
    const scene = crowd(handingOver(), 6);
    scene.world.advance(240);
    return scene;
  }

  test('a restore keeps the turns and the reservations', () => {
    const { world } = midway();
    expect(future(restored(saved(world), { trees: [handingOver()] }).world)).toEqual(future(world));
  });

  test('so does a reload', () => {
    const { world, tree } = midway();
    reload(world, tree, handingOver());
    expect(future(world)).toEqual(future(midway().world));
  });

  test('a tree without the claim gives back what was held or reserved', () => {
    const [a, b] = [midway(), midway()];
    const next = treeOf(bt.forever(bt.selector([hold('idle')])));
    const copy = restored(saved(a.world), { trees: [next] }).world;
    reload(b.world, b.tree, next);
    b.world.advance(100);
    expect([copy.boards.get('ring')!.get('slots'), b.board.get('slots')]).toEqual([2, 2]);
  });

  /** Records some play, and checks that the replay has the same events. */
  function expectReplayed(subject, tree, play) {
    const [recorder, live] = [record(subject), collect(subject.events$)];
    play();
    const run = replay(recorder.take(), { trees: [tree] });
    const replayed = collect(run.world.events$);
    run.run();
    expect(replayed.values).toEqual(live.values);
  }

  test.each(['the world', 'one agent'])('a recording of %s replays', (what) => {
    const { world, agents, tree } = midway();
    expectReplayed(what === 'the world' ? world : agents[3], tree, () => future(world));
  });

  test('so does a waiter that is passed over while it is frozen', () => {
    const { world, board, agents, tree } = crowd(fighter(), 1, 0);
    expectReplayed(world, tree, () => {
      agents[0].timeScale = 0;
      board.set('slots', 1);
      agents[0].timeScale = 1;
    });
    expect(doing(world)).toBe('0');
  });

  test('so does the end of an agent that has reserved a unit', () => {
    const { world, tree } = crowd(fighter({}, hold('attack'), hold('idle', { stop: takes(30) })), 0);
    const agent = world.spawn(tree, { blackboard: { slots: 1, angry: false } });
    expectReplayed(world, tree, () => (agent.blackboard.set('angry', true), agent.destroy()));
  });

  test.each([
    ['a claim', (claim) => claim],
    ['a mounted claim', (claim) => bt.subtree(() => claim)],
  ])('so does a hand-over from %s within one agent, with its cause', (_, place) => {
    const first = bt.selector([on('angry', place(bt.claim<any>('slots', hold('attack')))), hold('idle')]);
    const second = bt.delay(1, bt.claim<any>('slots', hold('train'), { wait: true }));
    const { world, agents, tree } = crowd(treeOf(bt.parallel([first, second])), 1, 1);
    world.advance(1);
    expectReplayed(world, tree, () => agents[0].blackboard.set('angry', false));
    expect(doing(world, 'train')).toBe('0');
  });
});

test('a waiter that is reset joins the back', () => {
  const { world, agents } = crowd(fighter({}, bt.wait(100, { name: 'attack' })), 3, 1);
  agents[1].reset();
  world.advance(100);
  expect(doing(world)).toBe('2');
});
