import * as bt from 'rx-behavior-tree';
import { FRAME } from '../../harness/workload.js';
import { STEPS } from '../../scenarios/steps.js';
import type { TimersAdapter } from '../../scenarios/timers.js';

type Keys = { period: number };
type Step = bt.Node<Keys, number>;

/** `inTurn` makes the node that runs the waits and actions one after another. */
export function stepsAdapter(inTurn: (nodes: Step[]) => Step): TimersAdapter {
  return (periods, ledger) => {
    const nodes = Array.from({ length: STEPS }, (_, step): Step[] => [
      bt.wait((bb) => bb.period),
      bt.action((ctx) => ledger.start(ctx.self, step)),
    ]);
    const tree = bt.defineTree<Keys, number>({ period: 0 }, bt.forever(inTurn(nodes.flat())));
    const world = bt.createWorld({ clock: 'manual' });
    periods.forEach((period, id) => world.spawn(tree, { self: id, blackboard: { period } }));
    return () => world.advance(FRAME);
  };
}

/** A sequence. */
export const adapter = stepsAdapter((nodes) => bt.sequence(nodes));
