import * as bt from 'rx-behavior-tree';
import { reload } from 'rx-behavior-tree/persistence';
import { manualWorld } from '../support/persistence.js';

const treeWith = (name: string) =>
  bt.defineTree({}, bt.sequence([bt.action({}), bt.action({ name })], { name: 'root' }));
const [fleeing, fighting] = ['flee', 'fight'].map(treeWith);

test('a name that no tree of a world ever had is reported once, when the world is destroyed', () => {
  const { world, errors } = manualWorld();
  world.events({ node: ['flee', 'root/flee', 'fleee'] }).subscribe();
  world.spawn(fleeing);
  world.events({ node: 'fleee', state: 'done' }).subscribe();
  world.advance(1000);
  expect(errors).toEqual([]);
  world.destroy();
  expect(errors.map(String)).toEqual([expect.stringMatching(/world.events.*"fleee".*Did you mean "flee"/)]);
});

test.each<[string, (world: bt.World) => void]>([
  ['a later spawn', (world) => world.spawn(fighting).destroy()],
  ['a reload', (world) => reload(world, fleeing, fighting)],
])('a name that %s brings is not reported, even if its node never runs', (_, bring) => {
  const { world, errors } = manualWorld();
  world.spawn(fleeing);
  world.events({ node: ['flee', 'fight'] }).subscribe();
  world.advance(1000);
  bring(world);
  world.destroy();
  expect(errors).toEqual([]);
});

test('a listener that has left is not reported', () => {
  const { world, errors } = manualWorld();
  world.events({ node: 'fight' }).subscribe().unsubscribe();
  world.destroy();
  expect(errors).toEqual([]);
});
