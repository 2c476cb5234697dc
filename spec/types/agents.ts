import * as bt from 'rx-behavior-tree';
import { of, type Observable } from 'rxjs';
import { defaults, exactly, flee } from './fixtures.js';

const tree = bt.defineTree(defaults, flee);
const world = bt.createWorld();

// An agent's blackboard has its tree's keys.
const { blackboard } = world.spawn(tree, { blackboard: { x: 3 } });
exactly<number>()(blackboard.get('x'));
exactly<Observable<number>>()(blackboard.select('x'));
exactly<Observable<boolean>>()(blackboard.select((bb) => bb.x > 1));
// @ts-expect-error an unknown key at spawn
world.spawn(tree, { blackboard: { y: 3 } });
// @ts-expect-error an unknown key in a patch
blackboard.patch({ y: 1 });
// @ts-expect-error a sensor of the wrong type
blackboard.connect('x', of('a'));
// @ts-expect-error values are read-only
blackboard.values.x = 1;
// @ts-expect-error an unknown evaluation
world.spawn(tree, { evaluation: 'tick' });

// `run` takes a tree or a node.
exactly<Observable<bt.LifecycleEvent>>()(bt.run(tree, { sensors: { x: of(1) } }));
bt.run(flee, { blackboard: { health: 1 } });
// @ts-expect-error a sensor for an unknown key
bt.run(tree, { sensors: { y: undefined } });
