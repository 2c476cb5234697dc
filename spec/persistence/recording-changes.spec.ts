import * as bt from 'rx-behavior-tree';
import {
  readRecording,
  record,
  reload,
  reloadInSlices,
  restoreAgent,
  restoreInto,
  snapshot,
  snapshotAgent,
} from 'rx-behavior-tree/persistence';
import { hear } from '../properties/replay/player.js';
import { night, open, recorded, replayed, sentry } from './sentry.js';

const livesIn = (recorder) => readRecording(recorder.take()).agents.map(({ id, since }) => `${id} ${since}`);
const treeOf = (defaults, root) => bt.defineTree<any>(defaults, root, { name: 'sentry' });

describe('a recording replays across a reload', () => {
  test.each([
    ['of the world', ({ world, tree }, next) => reload(world, tree, next)],
    ['of one agent', ({ agent, tree }, next) => reload(agent, tree, next)],
    [
      'in slices',
      ({ world, tree }, next) => Array.from(reloadInSlices(world, tree, next), () => world.advance(30)),
    ],
  ])('%s', (_, change) => {
    const game = night();
    for (let count = 0; count < 300; count++) game.world.spawn(game.tree);
    change(game, sentry({ name: 'whistle' }));
    game.world.advance(600);
    expect(game.heard.join()).toMatch(/shout.*whistle/);
    expect(replayed(game.recorder, [sentry(), sentry({ name: 'whistle' })]).heard).toEqual(game.heard);
  });

  test('with the values that migrate gave, and reports none as lost', () => {
    const old = treeOf({ gold: 3 }, bt.action({}));
    const next = treeOf(
      { data: 0 },
      bt.waitUntil<any>((bb) => bb.data === 300),
    );
    const { world, recorder, heard } = recorded({}, old);
    reload(world, old, next, { migrate: ({ gold }: any) => ({ data: gold * 100 }) });
    const opened = open(recorder, [old, next]);
    const onError = jest.fn();
    opened.player.world.errors$.subscribe(onError);
    opened.player.run();
    expect([opened.read(), opened.heard, onError.mock.calls]).toEqual([300, heard, []]);
  });

  test('with the items that are taken from a queue afterwards', () => {
    const worker = (ms) => treeOf({ data: [] }, bt.forever(bt.consume<any>('data', bt.wait(ms))));
    const { world, tree, board, recorder, heard } = recorded({}, worker(10));
    for (const job of [1, 2, 3]) board.push('data', job);
    reload(world, tree, worker(20));
    world.advance(100);
    board.push('data', 4);
    world.advance(100);
    expect(replayed(recorder, [worker(10), worker(20)]).heard).toEqual(heard);
  });

  test('that was waiting for a slow stop when the recording began', () => {
    const old = treeOf({}, bt.sequence([bt.lifecycle({ name: 'drink', stop: bt.wait(100) })]));
    const next = treeOf({}, bt.sequence([bt.wait(10, { name: 'dance' })]));
    const { world } = recorded({}, old);
    reload(world, old, next);
    world.advance(50);
    const [recorder, heard] = [record(world), hear(world.events$)];
    world.advance(100);
    expect(heard.join()).toContain('110 ann dance done');
    expect(replayed(recorder, [old, next]).heard).toEqual(heard);
  });

  test('between trees that each have their own copy of a frozen default', () => {
    const [old, next] = [1, 2].map(() => {
      const idle = Object.freeze({ mood: 'idle' });
      const rest = bt.when<any>((bb) => bb.data === idle && !bb.alarm, bt.action({}));
      return treeOf({ data: idle, alarm: true }, bt.selector([rest, bt.action({})]));
    });
    const { world, board, recorder, heard } = recorded({}, old);
    board.set('alarm', false);
    reload(world, old, next);
    expect(replayed(recorder, [old, next]).heard).toEqual(heard);
  });

  test('and diverges there if it is given only the old tree', () => {
    const { world, tree, recorder } = night();
    reload(world, tree, sentry({ name: 'whistle' }));
    world.advance(1000);
    expect(() => replayed(recorder, tree)).toThrow(/diverges at 1\d{3} ms/);
  });

  test('and is read as one history for each tree', () => {
    const { world, tree, recorder, heard } = night();
    reload(world, tree, sentry({ name: 'whistle' }));
    world.advance(1000);
    const namesIn = readRecording(recorder.take()).agents.map((agent) =>
      [...agent.steps()].flatMap((step) => (step.is === 'event' ? agent.tree.nodes[step.node].name : [])),
    );
    expect(livesIn(recorder)).toEqual(['ann 0', 'ann 1000']);
    expect(namesIn.flat()).toEqual(heard.map((line) => line.split(' ')[2]));
  });
});

describe('a recording replays across', () => {
  test('restoreAgent', () => {
    const { world, tree, agent, recorder, heard } = night();
    restoreAgent(world, snapshotAgent(agent), { id: 'bob', trees: [tree] });
    world.advance(1000);
    expect(heard.join()).toContain('bob shout');
    expect(replayed(recorder).heard).toEqual(heard);
    expect(livesIn(recorder)).toEqual(['ann 0', 'bob 1000']);
  });

  test('restoreInto, with what was undone and then what followed', () => {
    const { world, tree, board, recorder, heard } = recorded();
    world.advance(150);
    const saved = snapshot(world);
    board.patch({ alarm: true, data: 'undone' });
    world.spawn(tree, { id: 'bob' });
    world.advance(850);
    restoreInto(world, saved, { trees: [tree] });
    world.advance(250);
    const { player, read, heard: again } = open(recorder);
    player.run(500);
    expect(read()).toBe('undone');
    player.run();
    expect([again, read(), [...player.world.agents.keys()]]).toEqual([heard, null, ['ann']]);
    expect([player.droppedBefore, player.world.now]).toEqual([undefined, 400]);
    expect(livesIn(recorder)).toEqual(['ann 0', 'bob 150', 'ann 150']);
  });

  test('a restoreInto that comes last', () => {
    const { world, tree, board, recorder } = recorded();
    const saved = snapshot(world);
    board.set('data', 'undone');
    restoreInto(world, saved, { trees: [tree] });
    expect(replayed(recorder).read()).toBe(null);
  });
});
