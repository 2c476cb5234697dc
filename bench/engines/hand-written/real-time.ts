import type { RealTimeAdapter } from '../../scenarios/real-time.js';

/** No engine: a host interval for each agent. */
export const adapter: RealTimeAdapter = (periods, rounds, act) =>
  periods.forEach((period, id) => {
    let left = rounds;
    const interval = setInterval(() => {
      act(id);
      if (--left === 0) clearInterval(interval);
    }, period);
  });
