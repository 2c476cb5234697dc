import { loadAdapter, loadWorkload, ORACLE, OURS } from '../harness/catalog.js';
import { Ledger } from '../harness/ledger.js';
import { playFrames, warmUp } from '../harness/measure.js';
import type { Finding, Measure, Play } from '../harness/workload.js';
import type { GuardAdapter } from '../scenarios/guard.js';
import type { RecordingAdapter } from '../scenarios/recording.js';

const WORKLOADS = ['sparse', 'busy', 'dense', 'town'];
const QUICK_AGENTS = 200;
const QUICK_FRAMES = 100;
/** Long enough for the recorder to fill segments and take snapshots. */
const TIMED_MS = 4000;

/** The mean, since a median would leave out the frames that take a snapshot. */
async function msPerFrame(play: Play, quick: boolean): Promise<number> {
  if (quick) return (await playFrames(play, QUICK_FRAMES)) / QUICK_FRAMES;
  const batch = await warmUp(play);
  let [frames, spent] = [0, 0];
  for (; spent < TIMED_MS; frames += batch) spent += await playFrames(play, batch);
  return spent / frames;
}

async function compare(name: string, quick: boolean): Promise<Finding> {
  const workload = loadWorkload(name);
  const spawn = workload.prepare(quick ? QUICK_AGENTS : workload.agents);
  const adapter = loadAdapter(OURS, workload) as GuardAdapter;
  const startRecording = loadAdapter(OURS, { scenario: 'recording' }) as RecordingAdapter;
  const [actual, expected] = [new Ledger(), new Ledger()];
  let guards!: ReturnType<GuardAdapter>;
  const play = spawn(((setup) => (guards = adapter(setup))) as GuardAdapter, actual);

  // Plain frames come first, while the compiled code has yet to see a recorder.
  const plain = await msPerFrame(play, quick);
  startRecording(guards);
  const recorded = await msPerFrame(play, quick);
  await playFrames(spawn(loadAdapter(ORACLE, workload), expected), actual.frame);
  return {
    figures: { 'ms a plain frame': plain, 'ms a recorded frame': recorded, Ratio: recorded / plain },
    disagreement: actual.disagreementWith(expected),
  };
}

/** The same world, before and after `record`. */
export const measure: Measure = {
  summary: 'what recording adds to a frame',
  trials: (quick) =>
    WORKLOADS.map((name) => ({ engine: OURS, label: name, run: () => compare(name, quick) })),
};
