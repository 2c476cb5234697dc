import * as bt from 'rx-behavior-tree';
import { NEVER, timer } from 'rxjs';
import { key } from '../support/leaves.js';
import { survivorsOf } from '../support/memory.js';
import { emptyStage } from '../support/stage.js';

describe('garbage collection', () => {
  const chase = bt.when(key('target'), bt.wait([50, 100]), { restart: true, into: 'copy' });
  const choice = bt.utility([{ score: (bb: any) => bb.target.size, node: bt.cooldown(5, chase) }]);
  const tree = bt.defineTree<any>({ target: null, copy: null }, bt.selector([choice, bt.wait(5)]));

  /** Three agents live and die, each with an object that is its `self` and the value of a key. */
  function lives(world: bt.World, prepare: (agent: bt.Agent<any>) => void): WeakRef<object>[] {
    return [1, 2, 3].map((size) => {
      const self = { size };
      const agent = world.spawn(tree, { self, blackboard: { target: self } });
      prepare(agent);
      agent.destroy();
      return new WeakRef(self);
    });
  }

  test('a world lets go of the agents that it has destroyed', async () => {
    const { world } = emptyStage();
    expect(await survivorsOf(lives(world, (agent) => agent.events$.subscribe()))).toBe(0);
  });

  test('and of one whose listener writes an observed key as it completes', async () => {
    const { world } = emptyStage();
    const board = world.blackboard({ deaths: 0 });
    board.select('deaths').subscribe();
    const complete = () => board.set('deaths', board.get('deaths') + 1);
    expect(await survivorsOf(lives(world, (agent) => agent.events$.subscribe({ complete })))).toBe(0);
  });

  test('a world does not keep every cause that a slow stop has had', async () => {
    const { world } = emptyStage();
    const names = Array.from({ length: 12 }, (_, index) => `k${index}`);
    const isEven = (bb) => names.reduce((most, name) => Math.max(most, bb[name]), 0) % 2 === 0;
    const slow = () => bt.action({ run: () => NEVER, stop: ({ scheduler }) => timer(1, scheduler) });
    const root = bt.forever(bt.selector([bt.when(isEven, slow()), slow()]));
    const agent = world.spawn(bt.defineTree(Object.fromEntries(names.map((name) => [name, 0])), root));
    let latest: bt.Cause | undefined;
    world.events({ node: 'action', state: 'stopping' }).subscribe(({ cause }) => (latest = cause));
    const causes: WeakRef<object>[] = [];
    // Each round writes another set of keys, and so has a cause that no other has.
    for (let round = 1; round < 2 ** names.length; round++) {
      const written = names.filter((_, index) => round & (1 << index));
      agent.blackboard.patch(Object.fromEntries(written.map((name) => [name, round])));
      world.advance(1);
      causes.push(new WeakRef(latest!));
    }
    expect(await survivorsOf(causes.slice(-1000))).toBeLessThan(10);
  });
});
