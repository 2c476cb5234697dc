import type { GuardSpec } from '../parts/guard.js';
import { nodesOf, type NodeSpec } from '../scenario.js';
import { ensure, type Invariant } from './invariant.js';

/** No action starts under a `when` whose polled guard is false by then. */
export const pollsFresh: Invariant = (view) => {
  let sensed = 0;
  const isFalse = ({ kind, options }: NodeSpec) => {
    const { sensor, not, holdFor, releaseAfter } = options as GuardSpec;
    const isPlain =
      (sensor === 'poll' || sensor === 'closure') && !holdFor && !releaseAfter && !('until' in options);
    return kind === 'when' && isPlain && Boolean(sensed) === Boolean(not);
  };
  const isLive = (node: NodeSpec) => view.is(node, 'initializing', 'running');
  return {
    event({ state }, node, { input }) {
      if (input.do === 'sense') sensed = input.value;
      if (
        state !== 'initializing' ||
        node.kind !== 'action' ||
        typeof view.scenario.setup.evaluation === 'number'
      )
        return;
      const around = view.ancestors(node);
      // A node that is stopping may have decided the outcomes of those around it, and they stand.
      const stale =
        around.every(isLive) &&
        around.find((it) => isFalse(it) && !nodesOf(it).some((below) => view.is(below, 'stopping')));
      ensure(!stale, () => `${node.name} starts although the guard of ${(stale as NodeSpec).name} is false`);
    },
    settled({ input }) {
      if (input.do === 'sense') sensed = input.value;
    },
  };
};

/** After a stall, nothing happens at a time that has been lost. */
export const stallsSkipped: Invariant = (view) => {
  let earliest = 0;
  return {
    event({ time }, node) {
      ensure(
        time >= earliest,
        () => `${node.name} is at ${time} ms, when the host is at ${earliest} or later`,
      );
    },
    settled({ input, after }) {
      if (input.do === 'stall' && view.scenario.setup.clock) earliest = after.hostTime - 100;
    },
  };
};
