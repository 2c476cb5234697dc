import * as bt from 'rx-behavior-tree';
import {
  incrementalSaver,
  record,
  reload,
  replay,
  restoreAgent,
  restoreInto,
  snapshot,
  snapshotAgent,
} from 'rx-behavior-tree/persistence';
import { survivorsOf } from '../support/memory.js';
import { DEPLOYS, manualWorld, restored } from '../support/persistence.js';

const treeOf = (root, keys: object = { alarm: false, inbox: [], order: '' }) =>
  bt.defineTree<any>(keys, root, { name: 'soldier' });
const idle = treeOf(bt.action({}));
const inboxes = (world) =>
  Object.fromEntries([...world.agents].map(([id, it]) => [id, it.blackboard.get('inbox')]));

function squad(tree = idle) {
  const { world, errors } = manualWorld();
  const [red, blue] = ['red', 'blue'].map((name) => world.blackboard({ alarm: false }, { name }));
  const [a, b, c] = [red, red, blue].map((board, at) =>
    world.spawn(tree, { id: 'abc'[at], shared: [board] }),
  );
  return { world, errors, red, blue, a, b, c };
}

describe('world.send', () => {
  test("it pushes to one agent's queue, within a bound", () => {
    const { world } = squad();
    expect([1, 2].map((item) => world.send('b', 'inbox', item, { max: 1 }))).toEqual([true, false]);
    expect(inboxes(world)).toEqual({ a: [], b: [1], c: [] });
  });

  test('it returns false for an agent that is gone, from the moment of destroy', () => {
    const { world, a } = squad();
    world.batch(() => {
      expect(a.isDestroyed).toBe(false);
      a.destroy();
      expect([a.isDestroyed, world.send('a', 'inbox', 1)]).toEqual([true, false]);
    });
    expect([world.send('a', 'inbox', 1), world.send('nobody', 'inbox', 1)]).toEqual([false, false]);
    world.destroy();
    expect(world.send('b', 'inbox', 1)).toBe(false);
  });

  test('a wrong id or key is refused', () => {
    const { world, a } = squad();
    expect(() => world.send(a as any, 'inbox', 1)).toThrow(/the id must be a string/);
    expect(() => world.send('a', 'inbx', 1)).toThrow(/Did you mean "inbox"/);
  });
});

describe('board.broadcast', () => {
  test('it reaches the agents that share the board now, suspended ones too', () => {
    const { world, red, blue, a, b, c } = squad();
    b.suspend();
    expect(red.broadcast('inbox', 1)).toBe(2);
    a.share([blue]);
    c.share([red]);
    red.broadcast('inbox', 2);
    expect(inboxes(world)).toEqual({ a: [1], b: [1, 2], c: [2] });
    expect(red.broadcast('inbox', 3, { max: 2 })).toBe(1);
  });

  test('all have the item before any reacts, and they react in the order of spawning', () => {
    const heard: unknown[] = [];
    const hear = bt.action(({ agentId }) => void heard.push([agentId, b.blackboard.get('inbox').length]));
    const { red, a, b } = squad(treeOf(bt.forever(bt.consume('inbox', hear, { into: 'order' }))));
    a.share([]);
    a.share([red]);
    red.broadcast('inbox', 'go');
    expect(heard).toEqual([
      ['a', 1],
      ['b', 0],
    ]);
  });

  test('a member without the key is skipped, and a key that none has is reported', () => {
    const { world, errors, red } = squad();
    world.spawn(treeOf(bt.action({}), { alarm: false }), { shared: [red] });
    expect([red.broadcast('inbox', 1), errors]).toEqual([2, []]);
    expect(red.broadcast('inbx', 1)).toBe(0);
    expect(errors.map(String)).toEqual([expect.stringMatching(/"red".*"inbx".*Did you mean "inbox"/)]);
  });

  test('what one member cannot take, none gets', () => {
    const { world, red, a, b } = squad();
    b.share([red, world.blackboard({ inbox: [] }, { name: 'post' })]);
    expect(() => red.broadcast('inbox', 1)).toThrow(/"inbox" of agent "b".*shared board "post"/);
    expect(() => red.broadcast('order', 1)).toThrow(/"order" is used as a queue/);
    expect(a.blackboard.get('inbox')).toEqual([]);
    red.destroy();
    expect(() => red.broadcast('inbox', 1)).toThrow(/"red" is destroyed/);
  });

  test('an unnamed agent is no member while it is finished', () => {
    const { world, blue } = squad();
    const agent = world.spawn(treeOf(bt.wait(10)), { shared: [blue] });
    world.advance(10);
    expect(blue.broadcast('inbox', 1)).toBe(1);
    agent.start();
    expect(blue.broadcast('inbox', 2)).toBe(2);
  });

  test('a board keeps no destroyed, finished or refused agent alive', async () => {
    const { world, red } = squad();
    const brief = treeOf(bt.wait(10));
    const references = [idle, brief].map((tree) => new WeakRef(world.spawn(tree, { shared: [red] })));
    references[0].deref()!.destroy();
    world.advance(10);
    expect(() => world.spawn(idle, { shared: [red], seed: NaN })).toThrow(/seed/);
    expect([await survivorsOf(references), red.broadcast('inbox', 1)]).toEqual([0, 2]);
  });

  test.each(DEPLOYS)('members stay members after a %s', (_, deploy) => {
    const { world } = deploy(squad(), idle, treeOf(bt.wait(5)));
    world.boards.get('red')!.broadcast('inbox', 1);
    expect(inboxes(world)).toEqual({ a: [1], b: [1], c: [] });
  });

  test('an agent whose new tree has none of the keys is no member', () => {
    const { world, red } = squad();
    reload(world, idle, treeOf(bt.action({}), { inbox: [], order: '' }));
    expect(red.broadcast('inbox', 1)).toBe(0);
  });

  test('restoreInto brings back the saved members, and a restored agent joins its new board', () => {
    const { world, red, blue, a, c } = squad();
    const save = snapshot(world);
    a.share([blue]);
    world.spawn(idle, { id: 'late', shared: [red] });
    restoreInto(world, save, { trees: [idle] });
    restoreAgent(world, snapshotAgent(c), { trees: [idle], id: 'd', shared: [red] });
    red.broadcast('inbox', 1);
    expect(inboxes(world)).toEqual({ a: [1], b: [1], c: [], d: [1] });
  });
});

test('messages are saved incrementally, and replayed', () => {
  const tree = treeOf(bt.forever(bt.consume('inbox', bt.wait(10), { into: 'order' })));
  const { world, red } = squad(tree);
  const [recorder, saver] = [record(world), incrementalSaver(world)];
  const slices = [...saver.save()];
  for (const item of ['x', 'y']) red.broadcast('inbox', item);
  world.send('a', 'inbox', 'z');
  slices.push(...saver.save());
  const player = replay(recorder.take(), { trees: [tree] });
  player.run();
  for (const copy of [player.world, restored(slices, { trees: [tree] }).world])
    expect(inboxes(copy)).toEqual({ a: ['y', 'z'], b: ['y'], c: [] });
});
