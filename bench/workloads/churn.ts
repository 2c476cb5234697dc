import type { Workload } from '../harness/workload.js';
import type { ChurnAdapter } from '../scenarios/churn.js';
import { writeScript } from '../scenarios/guard-script.js';

/** The cost of short lives, such as those of projectiles or of a server's sessions. */
export const workload: Workload<ChurnAdapter> = {
  summary: 'the oldest 1% of the guards are destroyed and replaced each frame',
  scenario: 'churn',
  agents: 10_000,
  prepare(agents) {
    const { sensesOf } = writeScript(agents, 0);
    return (adapter, ledger) => {
      const engine = adapter({ agents, busy: false, ledger, sensesOf });
      const all = Array.from({ length: agents }, (_, id) => engine.spawn(id));
      let oldest = 0;
      return () => {
        ledger.frame++;
        for (let i = 0; i < agents / 100; i++) {
          engine.destroy(all[oldest]);
          all[oldest] = engine.spawn(oldest);
          oldest = (oldest + 1) % agents;
        }
        engine.endFrame();
      };
    };
  },
};
