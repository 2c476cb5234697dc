import { createActor, setup } from 'xstate';
import type { RealTimeAdapter } from '../../scenarios/real-time.js';

interface Sleeper {
  id: number;
  period: number;
  left: number;
}

/** A delayed transition on its default clock, with the count changed in place. */
export const adapter: RealTimeAdapter = (periods, rounds, act) => {
  const machine = setup({
    types: {} as { context: Sleeper; input: Sleeper },
    delays: { period: ({ context }) => context.period },
  }).createMachine({
    context: ({ input }) => input,
    initial: 'waiting',
    states: {
      waiting: {
        exit({ context }) {
          context.left--;
          act(context.id);
        },
        after: {
          period: [
            { guard: ({ context }) => context.left > 1, target: 'waiting', reenter: true },
            { target: 'done' },
          ],
        },
      },
      done: {},
    },
  });
  periods.forEach((period, id) => createActor(machine, { input: { id, period, left: rounds } }).start());
};
