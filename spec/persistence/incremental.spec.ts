import { readFileSync, writeFileSync } from 'node:fs';
import * as bt from 'rx-behavior-tree';
import { incrementalSaver, reload, restoreInto, snapshot } from 'rx-behavior-tree/persistence';
import { manualWorld, restored } from '../support/persistence.js';
import { town, trees as townTrees } from './fixtures/town.js';

const tree = bt.defineTree<any>({ gold: 0, bank: 0, friend: null }, bt.action({ name: 'idle' }), {
  name: 'npc',
});
const load = (slices, options = {}) => restored(slices, { trees: [tree], ...options }).world;
const goldIn = (world) =>
  Object.fromEntries([...world.agents].map(([id, it]) => [id, it.blackboard.get('gold')]));
const lines = (slices) => Array.from(slices, (slice) => JSON.stringify(slice));

function crowd(count, options = {}) {
  const { world } = manualWorld();
  const bank = world.blackboard({ bank: 1000 }, { name: 'bank' });
  const agents = Array.from({ length: count }, (_, id) =>
    world.spawn(tree, { id: `n${id}`, shared: [bank] }),
  );
  return { world, bank, agents, saver: incrementalSaver(world, options) };
}

test('after the first save, only what has changed is saved', () => {
  const { agents, saver } = crowd(600);
  const full = [...saver.save()];
  agents[7].blackboard.set('gold', 5);
  const next = [...saver.save()];
  expect([full.length > 2, full.every(({ isFull }) => isFull), next.map(({ isFull }) => isFull)]).toEqual([
    true,
    true,
    [false],
  ]);
  expect(lines(next)[0].match(/"n\d+"/g)).toEqual(['"n7"']);
  expect(goldIn(load([...full, ...next]))).toMatchObject({ n6: 0, n7: 5 });
});

test('a save holds the moment at which it began, whatever happens between its slices', () => {
  const { world, bank, agents, saver } = crowd(1000);
  const slices: unknown[] = [];
  for (let round = 0; round < 3; round++) {
    const expected = [goldIn(world), bank.get('bank'), world.now];
    for (const slice of saver.save()) {
      slices.push(slice);
      for (const { blackboard } of agents)
        blackboard.patch({ gold: blackboard.get('gold') + 1, bank: bank.get('bank') - 1 });
      for (const agent of [agents.pop()!, ...agents.splice(250, 2)]) agent.destroy();
      agents.push(world.spawn(tree, { id: `new${slices.length}`, shared: [bank] }));
      world.advance(10);
    }
    const copy = load(slices);
    expect([goldIn(copy), copy.boards.get('bank')!.get('bank'), copy.now]).toEqual(expected);
  }
});

test('destroyed agents and boards stay away, and an id can be used again', () => {
  const { world, bank, agents, saver } = crowd(2);
  const slices = [...saver.save()];
  for (const it of [...agents, bank]) it.destroy();
  world.spawn(tree, { id: 'n1', blackboard: { gold: 3 } });
  for (let count = 0; count < 3000; count++) world.spawn(tree).destroy();
  slices.push(...saver.save());
  const copy = load(slices);
  expect([goldIn(copy), copy.boards.size]).toEqual([{ n1: 3 }, 0]);
});

test('it goes on across a reload', () => {
  const { world, saver } = crowd(2);
  const next = bt.defineTree<any>({ gold: 0, bank: 0, friend: null }, bt.wait(100, { name: 'nap' }), {
    name: 'npc',
  });
  const slices = [...saver.save()];
  reload(world, tree, next);
  world.advance(60);
  const copy = load([...slices, ...saver.save()], { trees: [next] });
  copy.advance(40);
  expect(copy.agents.get('n1')!.outcome).toBe('success');
});

test('a value that has been replaced may name an entity that the codec no longer knows', () => {
  const orcs = new Map([1, 2].map((id) => [id, { id }]));
  const codec = {
    encode: (value) => value.id,
    decode: (id) => orcs.get(id) ?? JSON.parse(`no orc ${id}`),
  };
  const { agents, saver } = crowd(2, { codec });
  agents.forEach(({ blackboard }, at) => blackboard.set('friend', orcs.get(at + 1)));
  const first = [...saver.save()];
  orcs.delete(1);
  agents[0].blackboard.set('friend', null);
  expect(
    load([...first, ...saver.save()], { codec })
      .agents.get('n1')!
      .blackboard.get('friend'),
  ).toBe(orcs.get(2));
  expect(() => load(first, { codec })).toThrow(/codec cannot decode 1/);
});

test('a value that cannot be saved fails the save and not the write, and the next save is a full one', () => {
  const { agents, saver } = crowd(600);
  agents[599].blackboard.set('friend', new WeakMap());
  expect(() => {
    for (const _ of saver.save()) agents[599].blackboard.set('friend', null);
  }).toThrow(/Cannot save key "friend" of agent "n599"/);
  expect(load([...saver.save()]).agents.size).toBe(600);
});

test('a save that is left unfinished, or that a rollback cuts short, is followed by a full one', () => {
  const { world, saver } = crowd(600);
  const [first] = saver.save();
  expect([first.isFull, [...saver.save()][0].isFull, [...saver.save()][0].isFull]).toEqual([
    true,
    true,
    false,
  ]);
  const data = snapshot(world);
  expect(() => {
    for (const _ of saver.save({ full: true })) restoreInto(world, data, { trees: [tree] });
  }).toThrow(/cannot go on/);
  expect([...saver.save()][0].isFull).toBe(true);
});

test('a world has one saver at a time', () => {
  const { world, saver } = crowd(1);
  expect(() => incrementalSaver(world)).toThrow(/already has/);
  saver.stop();
  expect(() => [...saver.save()]).toThrow(/stopped/);
  expect(load([...incrementalSaver(world).save()]).agents.size).toBe(1);
});

describe('a log of three saves', () => {
  function log() {
    const { agents, saver } = crowd(300);
    return [1, 2, 3].map((gold) => {
      for (const { blackboard } of agents) blackboard.set('gold', gold);
      return lines(saver.save());
    });
  }
  const gold = (slices) => [...new Set(Object.values(goldIn(load(slices))))];

  test('gives the last whole save if the process died in the middle of one, or of a line', () => {
    const all = log().flat();
    expect(gold(all.slice(0, -1))).toEqual([2]);
    expect(gold([...all.slice(0, -1), all.at(-1)!.slice(0, 80)])).toEqual([2]);
  });

  test('may have a BOM, CRLF and blank lines', () => {
    expect(gold(`\uFEFF${log().flat().join('\r\n\r\n')}\r\n`.split('\n'))).toEqual([3]);
  });

  test('is refused if a slice is missing or changed, unless a full save follows', () => {
    const [first, second, third] = log();
    expect(() => gold([...first, ...third])).toThrow(`In slice ${first.length}: The data is damaged`);
    expect(() => gold([...first, second[0].replace('"n1"', '"nX"'), ...second.slice(1)])).toThrow(/checksum/);
    expect(() => gold(second)).toThrow(/slice before it is missing/);
    expect(gold([...first, ...third, ...first])).toEqual([1]);
  });
});

test('the version 1 fixture goes on mid-init, mid-stop, suspended and mid-queue', () => {
  const path = `${__dirname}/fixtures/slices-v1.jsonl`;
  const play = (world) => {
    world.advance(300);
    world.agents.get('paused').resume();
    world.advance(500);
    return world.boards.get('pub').get('diary');
  };
  const world = town();
  const saver = incrementalSaver(world);
  const slices = [...saver.save(), ...(world.advance(50), saver.save())];
  if (process.env.WRITE_FIXTURES) writeFileSync(path, `${lines(slices).join('\n')}\n`);
  expect(play(load(readFileSync(path, 'utf8').split('\n'), { trees: townTrees }))).toEqual(play(world));
});
