// A listener is told of each branch that starts, and records it a second time.
import type { Workload } from '../harness/workload.js';
import { BRANCHES, guardVariant, LIKE_DENSE, type GuardAdapter, type GuardSetup, type Log } from './guard.js';

/** What is listened to: one branch of every agent, every branch of one agent, or with neither, everything. */
export interface Listener {
  readonly branch?: number;
  readonly agent?: number;
  readonly hear: (agent: number, branch: number) => void;
}

/** Spawns the guards, with the listener in place before their first branches start. */
export type ListenerAdapter = (setup: GuardSetup, listener: Listener) => ReturnType<GuardAdapter>;

/** `dense`, with a listener. */
export const listenerWorkload = (summary: string, scope: Omit<Listener, 'hear'>): Workload<ListenerAdapter> =>
  guardVariant('guard-listener', { ...LIKE_DENSE, summary }, (adapter, setup) =>
    adapter(setup, { ...scope, hear: (id, branch) => setup.ledger.start(id, BRANCHES.length + branch) }),
  );

/** The cheapest way for any peer: the branch's init calls the listener, and no event is made. */
export const toldByHand =
  (guards: GuardAdapter): ListenerAdapter =>
  (setup, listener) => {
    const ledger: Log = {
      start(id, branch) {
        setup.ledger.start(id, branch);
        if ((listener.agent ?? id) === id && (listener.branch ?? branch) === branch)
          listener.hear(id, branch);
      },
      stop: (id, branch) => setup.ledger.stop(id, branch),
      tick: () => setup.ledger.tick(),
    };
    return guards({ ...setup, ledger });
  };
