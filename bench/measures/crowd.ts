import { loadAdapter, ORACLE, OURS } from '../harness/catalog.js';
import { Ledger } from '../harness/ledger.js';
import { liveBytes, timeOnce } from '../harness/measure.js';
import type { Finding, Measure, Trial } from '../harness/workload.js';
import { writeScript } from '../scenarios/guard-script.js';
import type { GuardAdapter } from '../scenarios/guard.js';

function spawnAndWeigh(engine: string, agents: number): Finding {
  const { sensesOf } = writeScript(agents, 0);
  const [actual, expected] = [new Ledger(), new Ledger()];
  const spawner = (name: string, ledger: Ledger) => {
    const adapter = loadAdapter(name, { scenario: 'guard' }) as GuardAdapter;
    return () => adapter({ agents, busy: false, ledger, sensesOf });
  };
  // An agent that has never been written to might be lighter than one in use.
  const stir = (guards: ReturnType<GuardAdapter>) => {
    for (let id = 0; id < agents; id++) guards.write(id, 'health', id % 100);
    guards.endFrame();
  };

  const spawn = spawner(engine, actual);
  const before = liveBytes();
  const [ms, guards] = timeOnce(spawn);
  stir(guards);
  const figures = {
    'ms to spawn': ms,
    'Bytes an agent': (liveBytes() - before) / agents,
    'Peak MB of the process': (process.resourceUsage().maxRSS * 1024) / 1e6,
  };
  guards.endFrame(); // a later use, so that the agents cannot have been collected before they were weighed
  stir(spawner(ORACLE, expected)());
  return { figures, disagreement: actual.disagreementWith(expected) };
}

const trials = (agents: number, engines: string[]): Trial[] =>
  engines.map((engine) => ({
    engine,
    label: `${agents.toLocaleString('en')} guards`,
    run: () => spawnAndWeigh(engine, agents),
  }));

/** With this many agents, fixed costs do not count. */
export const measure: Measure = {
  summary: 'the time to spawn a crowd, and its memory',
  trials: (quick) =>
    quick
      ? trials(200, [OURS])
      : [
          ...trials(100_000, [OURS, 'behaviortree', 'blueshell', 'xstate', ORACLE]),
          ...trials(1_000_000, [OURS, 'blueshell', ORACLE]),
        ],
};
