import type { BroadcastAdapter } from '../../scenarios/broadcast.js';
import { switchOver } from './switch.js';

/** The alarm is the event with which every agent is stepped. */
export const adapter: BroadcastAdapter = (agents, ledger) => {
  const states = Array.from({ length: agents }, (_, id) => ({ guard: { id, branch: -1 }, __blueshell: {} }));
  const tree = switchOver<(typeof states)[number], boolean>([(_, alarm) => alarm, undefined], ledger);
  const sound = (alarm: boolean) => {
    for (const state of states) tree.handleEvent(state, alarm);
  };
  sound(false);
  return sound;
};
