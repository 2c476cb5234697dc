import { STEPS } from '../../scenarios/steps.js';
import { FrameClock, type TimersAdapter } from '../../scenarios/timers.js';

/** No engine: a counter, and a callback that sets its own timer again. */
export const adapter: TimersAdapter = (periods, ledger) => {
  const clock = new FrameClock();
  periods.forEach((period, id) => {
    let steps = 0;
    const act = () => {
      ledger.start(id, steps++ % STEPS);
      clock.setTimeout(act, period);
    };
    clock.setTimeout(act, period);
  });
  return () => clock.advance();
};
