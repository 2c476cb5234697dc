import { BehaviourTree, State } from 'mistreevous';
import { FRAME } from '../../harness/workload.js';
import type { TimersAdapter } from '../../scenarios/timers.js';

/** Its `wait` counts the steps it is given, so every tree is stepped each frame. A finished tree restarts by itself. */
export const adapter: TimersAdapter = (periods, ledger) => {
  BehaviourTree.register('act', ({ id }) => {
    ledger.start(id as number, 0);
    return State.SUCCEEDED;
  });
  const options = { getDeltaTime: () => FRAME / 1000 };
  const trees = periods.map(
    (period, id) => new BehaviourTree(`root { sequence { wait [${period}] action [act] } }`, { id }, options),
  );
  return () => {
    for (const tree of trees) tree.step();
  };
};
