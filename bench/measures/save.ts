import { loadAdapter, ORACLE, OURS } from '../harness/catalog.js';
import { Ledger } from '../harness/ledger.js';
import { playFrames, timeThrice } from '../harness/measure.js';
import type { Finding, Measure } from '../harness/workload.js';
import { guardWorkload, type GuardAdapter } from '../scenarios/guard.js';
import type { SaveAdapter } from '../scenarios/save.js';

const FRAMES = 20;

async function saveAndRestore(engine: string, agents: number): Promise<Finding> {
  const workload = guardWorkload({ summary: 'restored guards', agents, share: 0.05 });
  const spawn = workload.prepare(agents);
  let figures = {};
  const restored: GuardAdapter = (setup) => {
    const guards = (loadAdapter(engine, { scenario: 'save' }) as SaveAdapter)(setup);
    const [save, text] = timeThrice(guards.save);
    const [restore, copy] = timeThrice(() => guards.restore(text));
    figures = { 'ms to save': save, 'ms to restore': restore, 'Characters an agent': text.length / agents };
    return copy;
  };
  const [actual, expected] = [new Ledger(), new Ledger()];
  await playFrames(spawn(restored, actual), FRAMES);
  await playFrames(spawn(loadAdapter(ORACLE, workload) as GuardAdapter, expected), FRAMES);
  return { figures, disagreement: actual.disagreementWith(expected) };
}

/** Two sizes show whether the growth is linear. */
export const measure: Measure = {
  summary: 'guards to JSON text, and back',
  trials: (quick) =>
    (quick ? [200] : [10_000, 100_000]).flatMap((agents) =>
      [OURS, 'xstate'].map((engine) => ({
        engine,
        label: `${agents.toLocaleString('en')} guards`,
        run: () => saveAndRestore(engine, agents),
      })),
    ),
};
