import type { BroadcastAdapter } from '../../scenarios/broadcast.js';
import { perform } from '../../scenarios/guard-polling.js';

/** No engine: a loop over plain objects. */
export const adapter: BroadcastAdapter = (agents, ledger) => {
  const all = Array.from({ length: agents }, (_, id) => ({ id, branch: -1 }));
  const sound = (alarm: boolean) => {
    for (const agent of all) perform(agent, alarm ? 0 : 1, false, ledger);
  };
  sound(false);
  return sound;
};
