import { createActor, setup } from 'xstate';
import { FrameClock, type TimersAdapter } from '../../scenarios/timers.js';

interface Sleeper {
  id: number;
  period: number;
}

/** A delayed transition that re-enters its state. XState's `SimulatedClock` would sort all its timers at each step. */
export const adapter: TimersAdapter = (periods, ledger) => {
  const clock = new FrameClock();
  const machine = setup({
    types: {} as { context: Sleeper; input: Sleeper },
    delays: { period: ({ context }) => context.period },
  }).createMachine({
    context: ({ input }) => input,
    initial: 'waiting',
    states: {
      waiting: {
        after: {
          period: { target: 'waiting', reenter: true, actions: ({ context }) => ledger.start(context.id, 0) },
        },
      },
    },
  });
  periods.forEach((period, id) => createActor(machine, { clock, input: { id, period } }).start());
  return () => clock.advance();
};
