// One engine on one workload or trial, in a process of its own: takes a Request as its argument and sends back a Finding.
import { loadAdapter, loadMeasure, loadWorkload, ORACLE } from './catalog.js';
import { Ledger } from './ledger.js';
import { liveBytes, playFrames, time, warmUp } from './measure.js';
import type { Cell } from './plan.js';
import { profiled } from './profile.js';
import type { Finding, Workload } from './workload.js';

const QUICK_AGENTS = 200;
const QUICK_FRAMES = 300;

/** What to run, and how. */
export interface Request extends Cell {
  readonly quick: boolean;
  readonly seconds: number;
  /** Where to save a CPU profile of the timed work. */
  readonly profile?: string;
}

type Spawn = ReturnType<Workload['prepare']>;

/** Engines play as many frames as fit their time, so the oracle replays just that many. */
async function findDisagreement(workload: Workload, agents: number, spawn: Spawn, actual: Ledger) {
  const expected = new Ledger();
  await playFrames(spawn(loadAdapter(ORACLE, workload), expected), actual.frame);
  const ticks = (workload.ticksPerFrame ?? 0) * agents * actual.frame;
  if (actual.ticks < ticks) return `${actual.ticks} calls of per-frame work, where ${ticks} are due`;
  return actual.disagreementWith(expected);
}

const observed = <T>({ profile }: Request, work: () => T | Promise<T>) =>
  profile ? profiled(profile, work) : work();

async function runWorkload(request: Request): Promise<Finding> {
  const workload = loadWorkload(request.job);
  const adapter = loadAdapter(request.engine, workload);
  const agents = request.quick ? Math.min(workload.agents, QUICK_AGENTS) : workload.agents;
  const spawn = workload.prepare(agents);
  const ledger = new Ledger();
  const bytesBefore = liveBytes();
  const play = spawn(adapter, ledger);
  let figures = {};
  if (request.quick) {
    await playFrames(play, QUICK_FRAMES);
  } else {
    const frames = await warmUp(play);
    const timing = await observed(request, () => time(play, frames, request.seconds));
    figures = { ...timing, bytes: agents && (liveBytes() - bytesBefore) / agents };
    await play(); // a later use, so that the agents cannot have been collected before they were weighed
  }
  return { figures, disagreement: await findDisagreement(workload, agents, spawn, ledger) };
}

async function runTrial(request: Request): Promise<Finding> {
  const trial = loadMeasure(request.job)
    .trials(request.quick)
    .find(({ engine, label }) => engine === request.engine && label === request.label)!;
  return observed(request, () => trial.run());
}

const request = JSON.parse(process.argv[2]) as Request;
void (request.label === undefined ? runWorkload : runTrial)(request).then((finding) =>
  process.send?.(finding),
);
