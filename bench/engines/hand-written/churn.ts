import type { ChurnAdapter } from '../../scenarios/churn.js';
import { chooseBranch, perform, type Guard } from '../../scenarios/guard-polling.js';

/** No engine: a guard is a plain object. */
export const adapter: ChurnAdapter<Guard> = ({ ledger, sensesOf }) => ({
  spawn(id) {
    const guard = { id, senses: sensesOf(id), branch: -1 };
    perform(guard, chooseBranch(guard.senses), false, ledger);
    return guard;
  },
  destroy: (guard) => ledger.stop(guard.id, guard.branch),
  endFrame() {},
});
