import { createActor, createMachine } from 'xstate';
import type { BroadcastAdapter } from '../../scenarios/broadcast.js';
import { recorded } from './recorded.js';

/** The same event is sent to every actor. */
export const adapter: BroadcastAdapter = (agents, ledger) => {
  const machine = createMachine({
    types: {} as { context: { id: number }; input: { id: number } },
    context: ({ input }) => input,
    initial: 'calm',
    states: {
      alert: { ...recorded(ledger, 0), on: { off: 'calm' } },
      calm: { ...recorded(ledger, 1), on: { on: 'alert' } },
    },
  });
  const actors = Array.from({ length: agents }, (_, id) => createActor(machine, { input: { id } }).start());
  return (alarm) => {
    const event = { type: alarm ? 'on' : 'off' };
    for (const actor of actors) actor.send(event);
  };
};
