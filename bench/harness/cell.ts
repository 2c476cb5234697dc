// One engine on one workload, in a process of its own: takes a Request as its argument and sends back a Result.
import { loadAdapter, loadWorkload, ORACLE } from './catalog.js';
import { Ledger } from './ledger.js';
import { liveBytes, playFrames, time, warmUp, type Timing } from './measure.js';
import { profiled } from './profile.js';
import type { Workload } from './workload.js';

const QUICK_AGENTS = 200;
const QUICK_FRAMES = 300;

/** What to run. */
export interface Request {
  readonly workload: string;
  readonly engine: string;
  readonly quick: boolean;
  readonly seconds: number;
  /** Where to save a CPU profile of the timed frames. */
  readonly profile?: string;
}

/** What came of it. A quick run has neither timing nor bytes. */
export interface Result {
  readonly timing?: Timing;
  readonly bytesPerAgent?: number;
  readonly starts: number;
  readonly checksum: number;
  /** How the engine's decisions were wrong, if they were. */
  readonly disagreement?: string;
}

type Spawn = ReturnType<Workload['prepare']>;

/** Engines play as many frames as fit their time, so the oracle replays just that many. */
function findDisagreement(
  workload: Workload,
  agents: number,
  spawn: Spawn,
  actual: Ledger,
): string | undefined {
  const expected = new Ledger();
  playFrames(spawn(loadAdapter(ORACLE, workload), expected), actual.frame);
  if (actual.checksum !== expected.checksum || actual.starts !== expected.starts) {
    const describe = ({ starts, checksum }: Ledger) => `${starts} starts with checksum ${checksum >>> 0}`;
    return `${describe(actual)} in ${actual.frame} frames, where ${ORACLE} code makes ${describe(expected)}`;
  }
  const ticks = (workload.ticksPerFrame ?? 0) * agents * actual.frame;
  return actual.ticks < ticks ? `${actual.ticks} calls of per-frame work, where ${ticks} are due` : undefined;
}

async function runCell(request: Request): Promise<Result> {
  const workload = loadWorkload(request.workload);
  const adapter = loadAdapter(request.engine, workload);
  const agents = request.quick ? Math.min(workload.agents, QUICK_AGENTS) : workload.agents;
  const spawn = workload.prepare(agents);
  const ledger = new Ledger();
  const bytesBefore = liveBytes();
  const play = spawn(adapter, ledger);
  let timing, bytesPerAgent;
  if (request.quick) {
    playFrames(play, QUICK_FRAMES);
  } else {
    const frames = warmUp(play);
    const sample = () => time(play, frames, request.seconds);
    timing = request.profile ? await profiled(request.profile, sample) : sample();
    if (agents > 0) bytesPerAgent = (liveBytes() - bytesBefore) / agents;
    play(); // a later use, so that the agents cannot have been collected before they were weighed
  }
  const disagreement = findDisagreement(workload, agents, spawn, ledger);
  return { timing, bytesPerAgent, starts: ledger.starts, checksum: ledger.checksum, disagreement };
}

void runCell(JSON.parse(process.argv[2]) as Request).then((result) => process.send?.(result));
