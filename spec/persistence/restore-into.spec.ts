import * as bt from 'rx-behavior-tree';
import { restoreInto, snapshot } from 'rx-behavior-tree/persistence';
import { Subject } from 'rxjs';
import { collect, source } from '../support/async.js';
import { manualWorld } from '../support/persistence.js';
import { town, trees as townTrees } from './fixtures/town.js';

function guards() {
  const calls: string[] = [];
  const note = (text) => () => void calls.push(text);
  const work = source();
  const tree = bt.defineTree<any>(
    { alarm: false },
    bt.selector<any>([
      bt.when((bb) => bb.alarm, bt.action({ name: 'fight', run: () => work.$, stop: note('sheathe') })),
      bt.action({ name: 'drink', init: note('sit'), stop: note('stand'), restored: note('pose') }),
    ]),
  );
  const { world, errors } = manualWorld();
  const ann = world.spawn(tree, { id: 'ann', self: { sprite: 1 } });
  world.advance(100);
  const data = snapshot(world);
  calls.length = 0;
  return { world, errors, ann, tree, calls, work, back: () => restoreInto(world, data, { trees: [tree] }) };
}

test('it sets time, values and nodes back, and cancels the abandoned work without its stop', () => {
  const { world, ann, calls, work, back, errors } = guards();
  ann.blackboard.set('alarm', true);
  world.advance(500);
  back();
  expect([world.now, ann.blackboard.get('alarm'), ann.node('drink').state]).toEqual([100, false, 'running']);
  expect([calls, work.open, errors]).toEqual([['stand', 'pose'], 0, []]);
});

test('handles, self, subscribers and sensors stay valid', () => {
  const { world, ann, back } = guards();
  const alarm$ = new Subject();
  ann.blackboard.connect('alarm', alarm$);
  const [values, events] = [collect(ann.blackboard.select('alarm')), collect(ann.node('fight'))];
  alarm$.next(true);
  back();
  alarm$.next(true);
  expect(world.agents.get('ann')).toBe(ann);
  expect(ann.self).toEqual({ sprite: 1 });
  expect(values.values).toEqual([false, true, false, true]);
  expect(events.values.filter(({ state }) => state === 'running')).toHaveLength(2);
});

test('agents of the abandoned future go without a stop, and those destroyed in it come back', () => {
  const { world, tree, calls } = guards();
  world.spawn(tree, { id: 'bob' });
  const data = snapshot(world);
  world.agents.get('bob')!.destroy();
  const events = collect(world.spawn(tree, { id: 'cy' }).events$);
  calls.length = 0;
  restoreInto(world, data, { trees: [tree] });
  expect([...world.agents.keys()]).toEqual(['ann', 'bob']);
  expect([calls, events.completed]).toEqual([['pose', 'pose'], true]);
});

test('the same inputs give the same future after each rollback', () => {
  const world = town();
  const pub = world.boards.get('pub')!;
  const data = snapshot(world);
  const play = () => {
    world.advance(350);
    world.agents.get('paused')!.resume();
    world.advance(500);
    return pub.get('diary');
  };
  const first = play();
  for (let round = 0; round < 2; round++) {
    restoreInto(world, data, { trees: townTrees });
    expect(play()).toEqual(first);
  }
});

test('data that is refused leaves the world as it was', () => {
  const { world, ann } = guards();
  const data = snapshot(world);
  ann.blackboard.set('alarm', true);
  const before = snapshot(world);
  expect(() => restoreInto(world, data, { trees: [] })).toThrow(/needs tree/);
  expect(() => restoreInto(world, { ...data, checksum: '0' }, { trees: [] })).toThrow(/checksum/);
  expect(snapshot(world)).toEqual(before);
});
