import { readFileSync, writeFileSync } from 'node:fs';
import * as bt from 'rx-behavior-tree';
import { restoreAgent, snapshotAgent } from 'rx-behavior-tree/persistence';
import { NEVER } from 'rxjs';
import { town, trees } from './fixtures/town.js';

const leaving = () => snapshotAgent(town().agents.get('leaving')!);

if (process.env.WRITE_FIXTURES)
  writeFileSync(`${__dirname}/fixtures/agent-v2.json`, JSON.stringify(leaving()));

test.each([
  ['a saved agent', leaving],
  ['the version 1 fixture', () => readFileSync(`${__dirname}/fixtures/agent-v1.json`, 'utf8')],
  ['the version 2 fixture', () => readFileSync(`${__dirname}/fixtures/agent-v2.json`, 'utf8')],
])('%s finishes its stop by the clock and on the board of another world', (_, data) => {
  const world = bt.createWorld({ clock: 'manual' });
  const board = world.blackboard({ diary: [] });
  world.advance(1000);
  restoreAgent(world, data(), { trees, shared: [board], id: 'guest' });
  world.advance(500);
  expect(board.get('diary')).toEqual(['1270 guest pays', '1270 guest fights']);
});

test.each<any>([
  { id: 5 },
  { trees: [] },
  { sensors: { alarm: { source: NEVER, staleAfter: 5 } } },
  { sensors: { alarm: 1 } },
])('bad options add no agent: %#', (options) => {
  const world = bt.createWorld({ clock: 'manual' });
  expect(() => restoreAgent(world, leaving(), { trees, ...options })).toThrow(/id|tree|sensor/);
  expect(world.agents.size).toBe(0);
});

test('the item in hand keeps its age in a world at another time, so maxAge does not drop it', () => {
  const serve = bt.consume<any>('jobs', bt.wait(10), { maxAge: 100 });
  const tree = bt.defineTree<any>({ jobs: [] }, bt.forever(serve));
  const agent = bt.createWorld({ clock: 'manual' }).spawn(tree);
  agent.blackboard.push('jobs', 'sweep');
  const world = bt.createWorld({ clock: 'manual' });
  world.advance(1000);
  const moved = restoreAgent(world, snapshotAgent(agent), { trees: [tree] });
  void moved.stop();
  moved.start();
  expect(moved.node('wait').state).toBe('running');
});
