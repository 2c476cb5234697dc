import { loadAdapter, OURS } from '../harness/catalog.js';
import { Ledger } from '../harness/ledger.js';
import { playFrames, time, warmUp } from '../harness/measure.js';
import type { Finding, Measure } from '../harness/workload.js';
import { perform } from '../scenarios/guard-polling.js';
import { THRESHOLD, type OneWriteAdapter, type Surroundings } from '../scenarios/one-write.js';

const BASE: Surroundings = { branches: 10, keys: 10, agents: 1000 };
/** The same few agents are written to however many there are, so that the processor's caches play no part. */
const WRITTEN = 100;
const SECONDS = 0.5;
/** Each kind of write goes to and fro between two levels. */
const KINDS = { 'no switch': [1, 2], switch: [0, THRESHOLD + 1] };

async function timeWrites(size: Surroundings, quick: boolean): Promise<Finding> {
  const [actual, expected] = [new Ledger(), new Ledger()];
  const write = (loadAdapter(OURS, { scenario: 'one-write' }) as OneWriteAdapter)(size, actual);
  const models = Array.from({ length: size.agents }, (_, id) => ({ id, branch: -1 }));
  for (const model of models) perform(model, 1, false, expected);
  const figures: Record<string, number> = {};
  for (const [kind, levels] of Object.entries(KINDS)) {
    const frameOf = (ledger: Ledger, set: typeof write) => () => {
      const level = levels[++ledger.frame % 2];
      for (let id = 0; id < WRITTEN; id++) set(id, level);
    };
    const play = frameOf(actual, write);
    actual.ticks = 0;
    if (quick) await playFrames(play, 10);
    else figures[`ns, ${kind}`] = ((await time(play, await warmUp(play), SECONDS)).median * 1e6) / WRITTEN;
    const frames = actual.frame - expected.frame;
    figures[`Guards run, ${kind}`] = actual.ticks / frames / WRITTEN;
    const byHand = frameOf(expected, (id, level) =>
      perform(models[id], level > THRESHOLD ? 0 : 1, false, expected),
    );
    await playFrames(byHand, frames);
  }
  return { figures, disagreement: actual.disagreementWith(expected) };
}

/** A write should cost the same whatever else there is. */
export const measure: Measure = {
  summary: 'one write, as unrelated branches, keys and agents grow 100-fold',
  trials(quick) {
    const grown = Object.entries(BASE).map(([part, count]) => ({ ...BASE, [part]: count * 100 }));
    return [BASE, ...(quick ? [] : grown)].map((size) => ({
      engine: OURS,
      label: Object.entries(size)
        .map(([part, count]) => `${count.toLocaleString('en')} ${part}`)
        .join(', '),
      run: () => timeWrites(size, quick),
    }));
  },
};
