import { setTimeout } from 'node:timers/promises';
import { loadAdapter, ORACLE, OURS } from '../harness/catalog.js';
import type { Finding, Measure } from '../harness/workload.js';
import { seededRandom } from '../scenarios/random.js';
import type { RealTimeAdapter } from '../scenarios/real-time.js';

/** The host's timers count whole milliseconds, so each wait may be this much short. */
const SLACK_MS = 2;

async function timeCpu(engine: string, agents: number, longest: number, rounds: number): Promise<Finding> {
  const adapter = loadAdapter(engine, { scenario: 'real-time' }) as RealTimeAdapter;
  const random = seededRandom();
  const periods = Array.from({ length: agents }, () => longest - random(longest / 2));
  const counts = new Uint32Array(agents);
  let left = agents * rounds;
  let early = 0;
  const start = performance.now();
  const finished = new Promise<void>((resolve) =>
    adapter(periods, rounds, (agent) => {
      if (performance.now() - start < ++counts[agent] * (periods[agent] - SLACK_MS)) early++;
      if (--left === 0) resolve();
    }),
  );
  const afterSpawn = process.cpuUsage();
  await finished;
  const { user, system } = process.cpuUsage(afterSpawn);
  await setTimeout(longest); // time for an act too many to show
  const wrong = counts.filter((count) => count !== rounds).length;
  return {
    figures: { 'µs of CPU an act': (user + system) / (agents * rounds) },
    disagreement:
      wrong + early > 0 ? `${early} early acts, and ${wrong} agents with a wrong count` : undefined,
  };
}

/** The process sleeps between timers, so its CPU time is what counts. */
export const measure: Measure = {
  summary: 'CPU time of agents that wait and act on the real clock',
  trials(quick) {
    const [agents, longest, rounds] = quick ? [200, 20, 3] : [10_000, 400, 10];
    return [OURS, 'xstate', ORACLE].map((engine) => ({
      engine,
      label: `${agents.toLocaleString('en')} agents`,
      run: () => timeCpu(engine, agents, longest, rounds),
    }));
  },
};
