import * as bt from 'rx-behavior-tree';
import { FRAME } from '../../harness/workload.js';
import { STEPS } from '../../scenarios/steps.js';
import type { TimersAdapter } from '../../scenarios/timers.js';

type Keys = { period: number };
type Step = bt.Node<Keys, number>;

/** `inTurn` makes the node that runs the waits and actions one after another. `build` gives one of them anew. */
export function stepsAdapter(inTurn: (nodes: Step[], build: (index: number) => Step) => Step): TimersAdapter {
  return (periods, ledger) => {
    const build = (index: number): Step =>
      index % 2 === 0 ? bt.wait((bb) => bb.period) : bt.action((ctx) => ledger.start(ctx.self, index >> 1));
    const nodes = Array.from({ length: 2 * STEPS }, (_, index) => build(index));
    const tree = bt.defineTree<Keys, number>({ period: 0 }, bt.forever(inTurn(nodes, build)));
    const world = bt.createWorld({ clock: 'manual' });
    periods.forEach((period, id) => world.spawn(tree, { self: id, blackboard: { period } }));
    return () => world.advance(FRAME);
  };
}

/** A sequence. */
export const adapter = stepsAdapter((nodes) => bt.sequence(nodes));
