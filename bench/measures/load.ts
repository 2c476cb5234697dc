import { loadAdapter, OURS } from '../harness/catalog.js';
import { Ledger } from '../harness/ledger.js';
import { timeOnce, timeThrice } from '../harness/measure.js';
import type { Finding, Measure } from '../harness/workload.js';
import { ACTIONS, SYNTAXES, writeFile, type LoadAdapter } from '../scenarios/load.js';

/** The most nodes that mistreevous is given in each of its formats. On more MDSL it would hold up the whole run. */
const MISTREEVOUS_READS: Partial<Record<string, number>> = { MDSL: 10_000, 'mistreevous JSON': Infinity };

function timeLoads(engine: string, format: string, nodes: number): Finding {
  const adapter = loadAdapter(engine, { scenario: 'load' }) as LoadAdapter;
  const groups = nodes / (ACTIONS.length + 1);
  const text = writeFile(SYNTAXES[format], groups);
  const [actual, expected] = [new Ledger(), new Ledger()];
  // An action's place in the order stands in for the agent.
  const load = () => adapter(text, (action) => actual.start(actual.starts, action));
  const first = timeOnce(load)[0];
  const [warm, run] = timeThrice(load);
  run();
  for (let place = 0; place < groups * ACTIONS.length; place++) expected.start(place, place % ACTIONS.length);
  return {
    figures: { 'ms, first load': first, 'ms, warm': warm },
    disagreement: actual.disagreementWith(expected),
  };
}

/** Two sizes show whether the growth is linear. */
export const measure: Measure = {
  summary: 'from the text of a large file to a tree',
  trials: (quick) =>
    Object.keys(SYNTAXES).flatMap((format) =>
      (quick ? [100] : [10_000, 100_000]).flatMap((nodes) =>
        [OURS, ...(nodes <= (MISTREEVOUS_READS[format] ?? 0) ? ['mistreevous'] : [])].map((engine) => ({
          engine,
          label: `${format}, ${nodes.toLocaleString('en')} nodes`,
          run: () => timeLoads(engine, format, nodes),
        })),
      ),
    ),
};
