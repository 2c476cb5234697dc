import * as bt from 'rx-behavior-tree';
import { record, replay, restore, restoreAgent, snapshot, snapshotAgent } from 'rx-behavior-tree/persistence';
import { town, trees as townTrees } from './fixtures/town.js';

const tree = bt.defineTree({ gold: 1500, bag: { weight: 0.25, gem: 'é' } }, bt.wait(100), { name: 'npc' });
const trees = [tree, ...townTrees];
const newWorld = () => bt.createWorld({ clock: 'manual', seed: 1 });

/** A small piece of data of each kind, as text. */
function saved(): Record<string, string> {
  const world = newWorld();
  const agent = world.spawn(tree, { id: 'ann' });
  const recorder = record(world);
  world.advance(40);
  agent.blackboard.set('gold', 1600);
  return {
    snapshot: JSON.stringify(snapshot(world)),
    agent: JSON.stringify(snapshotAgent(agent)),
    recording: JSON.stringify(recorder.take()),
  };
}

const OPEN: Record<string, (data: unknown) => bt.World> = {
  snapshot: (data) => restore(data, { trees, clock: 'manual' }),
  agent(data) {
    const world = newWorld();
    restoreAgent(world, data, { trees });
    return world;
  },
  recording(data) {
    const player = replay(data, { trees });
    player.run();
    return player.world;
  },
};

const reversed = (_: string, value: any) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;

describe.each(Object.entries(saved()))('a saved %s', (kind, text) => {
  const open = OPEN[kind];
  const goldIn = (data) => open(data).agents.get('ann')!.blackboard.get('gold');

  test('is refused after any flip of one bit that changes what it says', () => {
    const opened: string[] = [];
    const bytes = Buffer.from(text);
    for (let bit = 0; bit < bytes.length * 8; bit++) {
      const damaged = Buffer.from(bytes);
      damaged[bit >> 3] ^= 1 << (bit & 7);
      try {
        open(damaged.toString());
        opened.push(JSON.stringify(JSON.parse(damaged.toString())));
      } catch (error: any) {
        if (!/damaged|is no rx-behavior-tree|newer/.test(error.message)) throw error;
      }
    }
    expect(opened.filter((other) => other !== text)).toEqual([]);
  });

  test.each<[string, () => unknown]>([
    ['reordered its fields and spaced it out', () => JSON.stringify(JSON.parse(text), reversed, 2)],
    [
      'spelled it another way',
      () =>
        text
          .replace(/\b1600\b/, '1.60e3')
          .replace('0.25', '25E-2')
          .replace('é', '\\u00e9'),
    ],
    ['added fields of its own', () => ({ _id: new Date(), ...JSON.parse(text), revision: 3 })],
    [
      'added fields that are undefined',
      () => JSON.parse(text, (_, it) => (it?.id ? { ...it, poll: undefined } : it)),
    ],
  ])('opens after a store has %s', (_, stored) => {
    expect(goldIn(stored())).toBe(1600);
  });

  test.each<[string, () => unknown, RegExp]>([
    ['a changed value', () => text.replace(/\b1[56]00\b/, '1700'), /damaged.*checksum/],
    ['swapped items', () => text.replace('["weight","gem"]', '["gem","weight"]'), /damaged.*checksum/],
    ['no checksum', () => ({ ...JSON.parse(text), checksum: undefined }), /damaged.*checksum/],
    ['the version before checksums', () => ({ ...JSON.parse(text), version: 1 }), /damaged/],
    [
      'a field of the wrong type',
      () => text.replace('"name":"npc"', '"name":1'),
      /at (segments\.0\.)?tables\.trees\.0\.name/,
    ],
    [
      'endless nesting',
      () => text.replace('"pool":[', `"pool":[${'['.repeat(1e5)}${']'.repeat(1e5)},`),
      /damaged.*nests/,
    ],
  ])('is refused with %s', (_, damaged, cause) => {
    expect(() => open(damaged())).toThrow(cause);
  });
});

test('a restored world neither changes its data nor depends on it', () => {
  const objectsIn = (value): any[] =>
    typeof value === 'object' && value ? [value, ...Object.values(value).flatMap(objectsIn)] : [];
  const goOn = (world: bt.World) => (world.advance(1000), snapshot(world));
  const text = JSON.stringify(snapshot(town()));
  const [frozen, emptied] = [JSON.parse(text), JSON.parse(text)];
  objectsIn(frozen).forEach(Object.freeze);
  const world = OPEN.snapshot(emptied);
  for (const object of objectsIn(emptied)) for (const key of Object.keys(object)) delete object[key];
  expect(goOn(world)).toEqual(goOn(OPEN.snapshot(frozen)));
});
