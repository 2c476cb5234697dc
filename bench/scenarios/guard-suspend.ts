// The patrol is suspended when it is displaced, and resumed when its turn comes again.
import { BRANCHES, type GuardAdapter, type Log } from './guard.js';

/** The branch that is suspended. */
export const PATROL = BRANCHES.length - 1;
/** A suspension is recorded as a stop of this, and a resumption as a start. */
export const PAUSE = BRANCHES.length;

/** For an engine with no suspension: a flag for each agent tells a resumption from the first start. */
export const suspendedByHand =
  (guards: GuardAdapter): GuardAdapter =>
  (setup) => {
    const isBegun = new Uint8Array(setup.agents);
    const ledger: Log = {
      start(id, branch) {
        setup.ledger.start(id, branch === PATROL && isBegun[id] ? PAUSE : branch);
        if (branch === PATROL) isBegun[id] = 1;
      },
      stop: (id, branch) => setup.ledger.stop(id, branch === PATROL ? PAUSE : branch),
      tick: () => setup.ledger.tick(),
    };
    return guards({ ...setup, ledger });
  };
