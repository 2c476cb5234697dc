import { readFileSync, writeFileSync } from 'node:fs';
import * as bt from 'rx-behavior-tree';
import { restore, snapshot } from 'rx-behavior-tree/persistence';
import { NEVER, of } from 'rxjs';
import { town, trees } from './fixtures/town.js';

const load = (data, options = {}) => restore(data, { trees, clock: 'manual', ...options });
const text = () => JSON.stringify(snapshot(town()));

if (process.env.WRITE_FIXTURES) writeFileSync(`${__dirname}/fixtures/snapshot-v2.json`, text());

test.each([
  ['a new snapshot', text],
  ['a file with a BOM and CRLF', () => `\uFEFF${text()}\r\n`],
  ['the version 1 fixture', () => readFileSync(`${__dirname}/fixtures/snapshot-v1.json`, 'utf8')],
  ['the version 2 fixture', () => readFileSync(`${__dirname}/fixtures/snapshot-v2.json`, 'utf8')],
])('%s goes on mid-init, mid-stop, suspended and mid-queue', (_, data) => {
  const world = load(data());
  world.advance(350);
  world.agents.get('paused')!.resume();
  world.advance(500);
  expect(world.boards.get('pub')!.get('diary')).toEqual([
    '100 leaving sits',
    '200 serving serves',
    '220 arriving sits',
    '420 leaving pays',
    '420 leaving fights',
    '580 paused serves',
  ]);
});

test('a snapshot is plain, versioned JSON data', () => {
  expect(snapshot(town())).toStrictEqual({
    ...JSON.parse(text()),
    format: 'rx-behavior-tree/snapshot',
    version: 2,
  });
});

test('a wait of 100 saved at 40 ends 60 later, and only work in flight is called again', () => {
  const calls: unknown[] = [];
  const log = (name, work?) => bt.action((ctx) => (calls.push([name, ctx.now, ctx.resumed, ctx.self]), work));
  const tree = bt.defineTree(
    { key: 0 },
    bt.parallel([log('flying', NEVER), bt.sequence([log('first'), bt.wait(100), log('last')])]),
  );
  const world = bt.createWorld({ clock: 'manual' });
  world.spawn(tree, { id: 'a' });
  world.advance(40);
  calls.length = 0;
  const copy = load(snapshot(world), {
    trees: [tree],
    self: (id) => `${id}!`,
    sensors: () => ({ key: of(7) }),
  });
  copy.advance(100);
  expect(calls).toEqual([
    ['flying', 40, true, 'a!'],
    ['last', 100, false, 'a!'],
  ]);
  expect(copy.agents.get('a')!.blackboard.get('key')).toBe(7);
});

test('random streams, cooldowns, counters and timer order go on as they would have', () => {
  let log: unknown[] = [];
  const draw = bt.action((ctx) => void log.push([ctx.agentId, ctx.now, ctx.random()]));
  const tree = bt.defineTree(
    {},
    bt.forever(bt.selector([bt.atMost(4, bt.cooldown(70, draw)), bt.sequence([bt.wait([5, 30]), draw])])),
  );
  const world = bt.createWorld({ clock: 'manual' });
  for (const id of 'abc') world.spawn(tree, { id });
  world.advance(100);
  const [original, restored] = [world, load(snapshot(world), { trees: [tree] })].map((each) => {
    log = [];
    for (let frame = 0; frame < 50; frame++) each.advance(10);
    return log;
  });
  expect(original.length).toBeGreaterThan(20);
  expect(restored).toEqual(original);
});

test.each<[string, (data) => unknown, RegExp]>([
  ['cut text', () => text().slice(0, -9), /not JSON/],
  ['a lost agent', (data) => (data.world.agents.pop(), data), /checksum/],
  ...['pool', 'cells', 'statuses', 'trees'].map((table): any => [
    `a cut ${table} table`,
    (data) => (data.tables[table].pop(), data),
    /damaged/,
  ]),
  ['foreign data', () => ({ a: 1 }), /no rx-behavior-tree snapshot/],
  ['bytes', () => Buffer.from(text()), /UTF-8/],
  ['a newer version', (data) => ({ ...data, version: 3 }), /newer/],
])('%s is refused with the cause before anything is prepared', (_, spoil, cause) => {
  const prepare = jest.fn();
  expect(() => load(spoil(JSON.parse(text())), { prepare })).toThrow(cause);
  expect(prepare).not.toHaveBeenCalled();
});
