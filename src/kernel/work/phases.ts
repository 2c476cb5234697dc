import type { Phase } from '../../api/nodes.js';
import { Flag } from '../agent-state.js';
import type { AgentState } from '../agent-state.js';
import { beginResume, end, proceed } from '../lifecycle.js';
import { markRunning, queue } from '../starting.js';
import type { Driver, Place } from '../tree/place.js';
import { Bit, Ending, Stage, stageOf } from '../word.js';
import { awaitChildren, setDeadline } from './deadline.js';
import { callHook } from './results.js';
import { Task } from './task.js';
import type { AnyHook } from './task.js';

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
    // Nobody waits for it, but a Promise is left to run its course.
    const task = new Task(agent, place, 'stop', stop, false, serveFrame);
    callHook(task, onResult);
    task.detach();
  },
};

/** Begins one phase's work. Returns how it ended, or `Ending.None` if it goes on. */
function perform(
  agent: AgentState,
  place: Place,
  phase: Phase,
  work: AnyHook | number | undefined,
  resumed: boolean,
): Ending {
  if (work === undefined) return Ending.Success;
  const isCleanUp = phase === 'stop' || phase === 'suspend';
  if (typeof work === 'number') {
    queue(agent, place.children[work]!);
    if (isCleanUp) awaitChildren(agent, place);
    return Ending.None;
  }
  const task = new Task(agent, place, phase, work, resumed, serveFrame);
  const ending = callHook(task, onResult);
  if (ending === Ending.None) {
    agent.slots[place.task] = task;
    if (isCleanUp) setDeadline(task);
  }
  return ending;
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
export function onResult(task: Task, ending: Ending): void {
  const { agent, place, phase } = task;
  task.detach();
  if (phase === 'run') endByItself(agent, place, ending);
  else if (phase === 'init' || phase === 'resume') prepared(agent, place, ending);
  else proceed(agent, place);
}

/** Calls a hook that has asked for another frame. */
export function serveFrame(task: Task): void {
  const { agent } = task;
  const engine = agent.gate;
  // Work that only goes on leaves its agent nothing to settle, so it skips the visit.
  engine.clock.impulse++;
  engine.tap?.visit(agent, task);
  engine.current = agent;
  const ending = callHook(task, onResult);
  engine.current = undefined;
  if (ending === Ending.None) engine.drain();
  else endFrameWork(task, ending);
}

/** Apart from `serveFrame`, which would otherwise make room for this closure on every frame. */
function endFrameWork(task: Task, ending: Ending): void {
  task.agent.gate.visit(task.agent, () => onResult(task, ending), undefined);
}
