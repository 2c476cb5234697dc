import * as bt from 'rx-behavior-tree';
import { of } from 'rxjs';
import type { Observable } from 'rxjs';

const keys = bt.derive(
  { x: 0, y: 0, gps: 'waiting' as bt.SensorStatus },
  { near: { poll: (bb, self: { x: number }) => self.x - bb.x < 5, every: 100 }, sum: (bb) => bb.x + bb.y },
);
export const near: boolean = keys.near;
export const sum: number = keys.sum;

const tree = bt.defineTree(keys, bt.wait(1));
const world = bt.createWorld();
const position$ = of({ x: 1, y: 2, accuracy: 5 });
const { blackboard } = world.spawn(tree, {
  sensors: [{ x: { source: of(1), status: 'gps' } }, { keys: ['x', 'y'], source: position$ }],
});

blackboard.connect(['x', 'y'], position$, { staleAfter: 5, fallback: { x: 0 }, status: 'gps' });
// @ts-expect-error: a reading has the types of its keys
blackboard.connect(['x', 'y'], of({ x: 'far' }));
// @ts-expect-error: the status goes to a key that can hold it
blackboard.connect('x', of(1), { status: 'y' });
// @ts-expect-error: going stale must have an effect
world.spawn(tree, { sensors: [{ keys: ['x'], source: position$, staleAfter: 5 }] });

const walk = bt.condition((bb: { x: number }) => bb.x > 0);
export const events$: Observable<bt.LifecycleEvent> = of('walk', 'rest', 'off').pipe(
  bt.handoverMap((mode) => (mode === 'walk' ? walk : mode === 'rest' ? bt.wait(1) : undefined), {
    blackboard: { x: 1 },
  }),
);
// @ts-expect-error: the options are checked against the tree
of(1).pipe(bt.handoverMap(() => tree, { blackboard: { x: 'far' } }));

export async function scoped(): Promise<string> {
  await using zone = bt.createWorld();
  using agent = zone.spawn(tree);
  return agent.id;
}
