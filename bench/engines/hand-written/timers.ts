import { FrameClock, type TimersAdapter } from '../../scenarios/timers.js';

/** No engine: a callback that books itself again. */
export const adapter: TimersAdapter = (periods, ledger) => {
  const clock = new FrameClock();
  periods.forEach((period, id) => {
    const act = () => {
      ledger.start(id, 0);
      clock.setTimeout(act, period);
    };
    clock.setTimeout(act, period);
  });
  return () => clock.advance();
};
