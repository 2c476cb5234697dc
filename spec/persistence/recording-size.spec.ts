import * as bt from 'rx-behavior-tree';
import { readRecording, record, replay, restoreInto, snapshot } from 'rx-behavior-tree/persistence';
import { hear } from '../properties/replay/player.js';
import { survivorsOf } from '../support/memory.js';
import { night, recorded, replayed, sentry } from './sentry.js';

const maxBytes = 50_000;
const sizeOf = (recorder) => JSON.stringify(recorder.take()).length;

describe('a recording', () => {
  test.each([
    ['numbers', 5000, (round) => round],
    ['strings', 2000, (round) => `round ${round}`],
    ['objects', 1000, (round) => ({ round })],
  ])('of %s fills most of its bound, and its last part replays', (_, rounds, valueAt) => {
    const { world, board, recorder, heard } = recorded({ maxBytes });
    const sizes: number[] = [];
    for (let round = 0; round < rounds; round++) {
      board.patch({ alarm: round % 9 === 0, data: valueAt(round) });
      world.advance(100);
      if (round > rounds / 2 && round % 37 === 0) sizes.push(sizeOf(recorder));
    }
    expect(Math.max(...sizes)).toBeLessThan(maxBytes * 1.01);
    expect(Math.min(...sizes)).toBeGreaterThan(maxBytes / 2);
    const last = replayed(recorder);
    expect(last.heard.length).toBeGreaterThan(100);
    expect(last.heard).toEqual(heard.slice(-last.heard.length));
    expect(last.read()).toEqual(valueAt(rounds - 1));
  });

  test('says where its start was dropped, and only if it was', () => {
    const { world, tree, recorder } = recorded({ maxBytes: 5000 });
    const droppedBefore = () => [
      replay(recorder.take(), { trees: [tree] }).droppedBefore,
      readRecording(recorder.take()).droppedBefore,
    ];
    world.advance(1000);
    expect(droppedBefore()).toEqual([undefined, undefined]);
    for (let round = 0; round < 1000; round++) world.advance(100);
    const start = replay(recorder.take(), { trees: [tree] }).world.now;
    expect(start).toBeGreaterThan(1000);
    expect(droppedBefore()).toEqual([start, start]);
  });

  test('keeps a call that is larger than its bound, until half of the bound has followed', () => {
    const { world, recorder, heard } = recorded({ maxBytes: 5000 });
    world.advance(200_000);
    world.advance(100);
    expect(sizeOf(recorder)).toBeGreaterThan(5000);
    expect(replayed(recorder).heard).toEqual(heard);
    for (let round = 0; round < 300; round++) world.advance(100);
    expect(sizeOf(recorder)).toBeLessThan(5100);
  });

  test('stays within its bound when the world is rolled back every frame', () => {
    const { world, tree, recorder } = recorded({ maxBytes });
    const saved = snapshot(world);
    for (let round = 0; round < 300; round++) restoreInto(world, saved, { trees: [tree] });
    expect(sizeOf(recorder)).toBeLessThan(maxBytes);
  });

  test('that begins while a guard waits for an async hook to end still replays', async () => {
    const eat = bt.action<any>(async ({ blackboard }) => {
      await Promise.resolve();
      blackboard.set('hungry', false);
      await new Promise(() => {});
    });
    const tree = bt.defineTree(
      { hungry: true },
      bt.when<any>((bb) => bb.hungry, eat),
    );
    const world = bt.createWorld({ clock: 'manual' });
    world.spawn(tree);
    await Promise.resolve();
    const [recorder, heard] = [record(world), hear(world.events$)];
    await new Promise((resolve) => setImmediate(resolve));
    expect(heard.join()).toContain('stopping');
    expect(replayed(recorder, tree).heard).toEqual(heard);
  });
});

describe('a recorder', () => {
  test('holds no agent that is destroyed, and no board that nothing uses', async () => {
    const { world, tree, recorder } = recorded();
    const references = [1, 2, 3].flatMap((data) => {
      const board = world.blackboard({ data });
      const agent = world.spawn(tree, { shared: [board] });
      board.set('data', 0);
      world.advance(100);
      agent.destroy();
      return [new WeakRef(board), new WeakRef(agent)];
    });
    world.advance(100);
    expect([await survivorsOf(references), world.boards.size]).toEqual([0, 0]);
    expect(readRecording(recorder.take()).agents).toHaveLength(4);
  });

  test('of one agent lets go of it once it is destroyed', async () => {
    const world = bt.createWorld({ clock: 'manual' });
    const reference = new WeakRef(world.spawn(sentry(), { id: 'ann' }));
    const recorder = record(reference.deref()!);
    world.advance(100);
    reference.deref()!.destroy();
    expect(await survivorsOf([reference])).toBe(0);
    expect(replayed(recorder).heard.at(-1)).toContain('stopped');
  });

  test('that has stopped holds nothing of its world', async () => {
    const { reference, recorder, heard } = (({ agent, recorder, heard }) => {
      recorder.stop();
      return { reference: new WeakRef(agent), recorder, heard };
    })(night());
    expect(await survivorsOf([reference])).toBe(0);
    expect(replayed(recorder).heard).toEqual(heard);
  });
});
