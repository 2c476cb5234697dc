import type { Phase } from '../../api/nodes.js';
import { Flag } from '../agent-state.js';
import type { AgentState } from '../agent-state.js';
import { beginResume, end, proceed } from '../lifecycle.js';
import { effect } from '../routes/effect.js';
import { respond } from '../routes/travel.js';
import { markRunning, queue } from '../starting.js';
import type { Driver, Place } from '../tree/place.js';
import { Bit, Ending, Stage, stageOf } from '../word.js';
import { awaitChildren, setDeadline } from './deadline.js';
import { callHook } from './results.js';
import type { Verdict } from './results.js';
import { isCleanUp, jobOf, Task } from './task.js';
import type { AnyHook, Job } from './task.js';

// The order of a node's work, and the pairing of init with stop (L5, L9). Hooks and subtrees differ only
// in `perform`.

/** Drives a node through its phases. */
export const phaseDriver: Driver = {
  start(agent, place) {
    initialize(agent, place, false);
  },

  carryOn(agent, place) {
    if (stageOf(agent.word(place)) === Stage.Running) return beginRun(agent, place);
    if (!beginResume(agent, place)) return;
    if (!(agent.word(place) & Bit.OwesStop)) initialize(agent, place, true);
    else prepared(agent, place, perform(agent, place, 'resume', place.kind.phases!.resume, true));
  },

  conclude(_, place, child, ending) {
    const { run, init, resume } = place.kind.phases!;
    if (child.ordinal === run) return ending;
    return ending === Ending.Failure && (child.ordinal === init || child.ordinal === resume)
      ? ending
      : Ending.None;
  },

  // Any other ending of a subtree has decided the node already.
  childEnded(agent, place) {
    prepared(agent, place, Ending.Success);
  },

  cleanUp(agent, place) {
    const word = agent.word(place);
    const { stop, suspend, resume } = place.kind.phases!;
    const isKept =
      stageOf(word) === Stage.Suspending && word & Bit.Initialized && (suspend ?? resume) !== undefined;
    if (isKept) return perform(agent, place, 'suspend', suspend, false) === Ending.None;
    if (!(word & Bit.OwesStop)) return false;
    agent.update(place, Bit.OwesStop | Bit.Initialized, 0);
    return perform(agent, place, 'stop', stop, false) === Ending.None;
  },

  finalize(agent, place) {
    if (!(agent.word(place) & Bit.OwesStop)) return;
    const { stop } = place.kind.phases!;
    agent.update(place, Bit.OwesStop, 0);
    if (typeof stop !== 'function') return;
    effect(agent, abandon, jobOf(agent, place, 'stop', stop, false, serveFrame));
    agent.gate.epoch++;
  },
};

/** Nobody waits for this work, but a Promise is left to run its course. */
function abandon(agent: AgentState, job: Job): void {
  const task = new Task(agent, job);
  callHook(task, onResult);
  task.detach();
}

/** Begins one phase's work. Returns how it ended, or `Ending.None` if it goes on. */
function perform(
  agent: AgentState,
  place: Place,
  phase: Phase,
  work: AnyHook | number | undefined,
  resumed: boolean,
): Ending {
  if (work === undefined) return Ending.Success;
  if (typeof work === 'number') {
    queue(agent, place.children[work]!);
    if (isCleanUp(phase)) awaitChildren(agent, place);
    return Ending.None;
  }
  return accept(agent, place, effect(agent, begin, jobOf(agent, place, phase, work, resumed, serveFrame)));
}

function begin(agent: AgentState, job: Job): Verdict {
  const task = new Task(agent, job);
  const verdict = callHook(task, onResult);
  if (verdict === Ending.None) {
    agent.slots[job.place.task] = task;
    if (isCleanUp(job.phase)) setDeadline(task);
  }
  return verdict;
}

/** Notes what has come of a hook's work so far. */
function accept(agent: AgentState, place: Place, verdict: Verdict): Ending {
  agent.update(place, Bit.Working, verdict === Ending.None ? Bit.Working : verdict & Bit.Errored);
  agent.gate.epoch++;
  return verdict & Bit.Ending;
}

function initialize(agent: AgentState, place: Place, resumed: boolean): void {
  agent.update(place, 0, Bit.OwesStop);
  prepared(agent, place, perform(agent, place, 'init', place.kind.phases!.init, resumed));
}

/** After `init` or `resume` work. */
function prepared(agent: AgentState, place: Place, ending: Ending): void {
  if (ending === Ending.None) return;
  if (ending === Ending.Failure) return endByItself(agent, place, ending);
  agent.update(place, 0, Bit.Initialized);
  markRunning(agent, place);
  // Reactions to what that work wrote come before `run` begins (R3).
  if (agent.due !== undefined || agent.flags & Flag.HasMail) queue(agent, place);
  else beginRun(agent, place);
}

function beginRun(agent: AgentState, place: Place): void {
  const work = place.kind.phases!.run;
  if (work === undefined) return;
  const resumed = (agent.word(place) & Bit.Ran) !== 0;
  agent.update(place, 0, Bit.Ran);
  const ending = perform(agent, place, 'run', work, resumed);
  if (ending !== Ending.None) endByItself(agent, place, ending);
}

function endByItself(agent: AgentState, place: Place, ending: Ending): void {
  agent.gate.cause = undefined;
  end(agent, place, ending);
}

/** Moves a node on from work that has ended. */
export function onResult(task: Task, verdict: Verdict): void {
  const { agent, place, phase } = task;
  task.detach();
  respond(agent, phase === 'run' ? ran : isCleanUp(phase) ? cleanedUp : readied, place, verdict);
}

function readied(agent: AgentState, place: Place, verdict: Verdict): void {
  prepared(agent, place, accept(agent, place, verdict));
}

function ran(agent: AgentState, place: Place, verdict: Verdict): void {
  endByItself(agent, place, accept(agent, place, verdict));
}

function cleanedUp(agent: AgentState, place: Place, verdict: Verdict): void {
  accept(agent, place, verdict);
  proceed(agent, place);
}

/** Calls a hook that has asked for another frame. */
export function serveFrame(task: Task): void {
  const { agent } = task;
  const engine = agent.gate;
  // Work that only goes on leaves its agent nothing to settle, so it skips the visit.
  engine.clock.impulse++;
  engine.tap?.visit(agent, task);
  engine.current = agent;
  const verdict = callHook(task, onResult);
  engine.current = undefined;
  if (verdict === Ending.None) engine.drain();
  else endFrameWork(task, verdict);
}

/** Apart from `serveFrame`, which would otherwise make room for this closure on every frame. */
function endFrameWork(task: Task, verdict: Verdict): void {
  task.agent.gate.visit(task.agent, () => onResult(task, verdict), undefined);
}
