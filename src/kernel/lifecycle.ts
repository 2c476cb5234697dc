import type { Preempt } from '../api/nodes.js';
import type { AgentState } from './agent-state.js';
import { blame, keepCause, recallCause } from './causes.js';
import { close, nextActive, nextOpen, someOpen } from './children.js';
import { emit } from './events.js';
import { acquire, finishRelease, pause, release, sleep, unpause } from './holdings.js';
import { decide, decideBeforeCut, forgetError, noteLingering } from './outcomes.js';
import { effect } from './routes/effect.js';
import { markRunning, queue, restart } from './starting.js';
import type { Place } from './tree/place.js';
import { Bit, Ending, isAtRest, isHeld, isLive, isUndecided, Stage, stageOf } from './word.js';

// The lifecycle of every node (L1, L2, L6). Requests travel down the tree and endings travel up it at
// once, on the call stack. Starts and resumes wait in the engine's list, so that reactions come first.
//
//                   | stop             | suspend          | run
//   at rest         | withdrawn        | postponed        | initializing
//   live            | stopping         | suspending       |
//   suspending      | once suspended   |                  | once suspended
//   suspended       | stopping         |                  | resuming
//   stopping        |                  |                  | (the root) once done

/** Serves a node from the list of starts, unless it has been withdrawn. */
export function takeTurn(agent: AgentState, place: Place): void {
  const { engine, startCauses } = agent.binding;
  engine.cause = startCauses.length > 0 ? startCauses[place.index] : undefined;
  if (engine.cause !== undefined) startCauses[place.index] = undefined;
  const word = agent.word(place);
  if (!(word & Bit.Queued)) return;
  if (place.isRetired) return agent.update(place, Bit.Queued, isAtRest(word) ? Bit.Postponed : 0);
  if (isAtRest(word)) {
    agent.control[place.word] = Bit.Open | Stage.Initializing;
    emit(agent, place);
    if (acquire(agent, place)) place.driver.start(agent, place);
    else end(agent, place, Ending.Failure);
  } else {
    agent.update(place, Bit.Queued, 0);
    place.driver.carryOn(agent, place);
  }
}

/** Takes a suspended node to `resuming`. Returns false if its result was waiting, and it has ended instead. */
export function beginResume(agent: AgentState, place: Place): boolean {
  agent.update(place, Bit.Stage | Bit.Cleaning, Stage.Resuming);
  emit(agent, place);
  unpause(agent, place);
  if (!(agent.word(place) & Bit.Decided)) return true;
  if (!place.hasPhases) markRunning(agent, place);
  end(agent, place, Ending.Stopped);
  return false;
}

/** Ends a live node by its own decision. */
export function finish(agent: AgentState, place: Place, ending: Ending): void {
  const active = place.children.length > 0 ? nextActive(agent, place) : undefined;
  if (active !== undefined) {
    decideBeforeCut(agent, place);
    blame(agent, place.kind.kind, place);
  }
  if (!place.hasPhases && (active === undefined || !someOpen(agent, place, hasBegun)))
    markRunning(agent, place);
  end(agent, place, ending);
}

const hasBegun = (word: number): boolean => !isAtRest(word) && !isHeld(word);

/** Takes a live or suspended node to `stopping`. A result that is decided already stands. */
export function end(agent: AgentState, place: Place, ending: Ending): void {
  beginStop(agent, place, ending);
  if (place.children.length > 0) stopActive(agent, place);
  const { cause } = agent.gate;
  proceed(agent, place);
  if (stageOf(agent.word(place)) !== Stage.Stopping) return;
  agent.gate.cause = cause;
  keepCause(agent, place);
  if (agent.word(place) & Bit.Decided) linger(agent, place);
}

function stopActive(agent: AgentState, place: Place): void {
  agent.update(place, 0, Bit.Busy);
  for (let child = nextActive(agent, place); child; child = nextActive(agent, place, child)) {
    if (!isShielded(agent, child)) stop(agent, child);
  }
  agent.update(place, Bit.Busy, 0);
}

function beginStop(agent: AgentState, place: Place, ending: Ending): void {
  if (!(agent.word(place) & Bit.Decided)) {
    if (ending === Ending.Stopped) agent.update(place, Bit.Ending, ending);
    else decide(agent, place, ending);
  }
  beginLeaving(agent, place, Stage.Stopping);
  release(agent, place);
}

function beginLeaving(agent: AgentState, place: Place, stage: Stage): void {
  const from = stageOf(agent.word(place)) << Bit.FromShift;
  const stale = Bit.Stage | Bit.From | Bit.Queued | Bit.StopAsked | Bit.GoAsked | Bit.Cleaning | Bit.Parked;
  agent.update(place, stale, stage | from);
  emit(agent, place);
}

const isShielded = (agent: AgentState, child: Place): boolean =>
  child.parent!.kind.shields === true && !isAtRest(agent.word(child));

/** A decided node is slow to stop. An ancestor that it has decided must not keep other children going meanwhile. */
function linger(agent: AgentState, place: Place): void {
  noteLingering(agent);
  for (let child = place, { parent } = place; parent; child = parent, parent = parent.parent) {
    const word = agent.word(parent);
    if (!isLive(word) || !(word & Bit.Decided)) return;
    const first = nextActive(agent, parent);
    if (first !== child || nextActive(agent, parent, first)) return finish(agent, parent, Ending.Stopped);
  }
}

/** Asks a node to stop gracefully. */
export function stop(agent: AgentState, place: Place): void {
  const word = agent.word(place);
  const stage = stageOf(word);
  if (isAtRest(word)) close(agent, place);
  else if (stage === Stage.Stopping) agent.update(place, Bit.GoAsked, 0);
  else if (stage !== Stage.Suspending) end(agent, place, Ending.Stopped);
  else {
    agent.update(place, Bit.GoAsked, Bit.StopAsked);
    keepCause(agent, place);
  }
}

/** Asks a node to suspend. */
export function suspend(agent: AgentState, place: Place): void {
  const word = agent.word(place);
  if (!isLive(word)) {
    const postponed = isAtRest(word) && word & Bit.Queued ? Bit.Postponed : 0;
    return agent.update(
      place,
      Bit.Queued | (stageOf(word) === Stage.Suspending ? Bit.GoAsked : 0),
      postponed,
    );
  }
  beginLeaving(agent, place, Stage.Suspending);
  pause(agent, place);
  const body = place.subtree('run');
  agent.update(place, 0, Bit.Busy);
  for (let child = nextActive(agent, place); child; child = nextActive(agent, place, child)) {
    // Init and resume subtrees are cut short, not kept (L9).
    if (place.hasPhases && (child !== body || isAtRest(agent.word(child)))) stop(agent, child);
    else if (!isShielded(agent, child)) {
      if (child === body) agent.update(child, 0, Bit.Held);
      suspend(agent, child);
    }
  }
  agent.update(place, Bit.Busy, 0);
  proceed(agent, place);
  if (stageOf(agent.word(place)) === Stage.Suspending) keepCause(agent, place);
}

/** Ends a node now, with all that is below it: work is cancelled, and owed `stop` hooks are only called (L6). */
export function abort(agent: AgentState, place: Place): void {
  const word = agent.word(place);
  if (isAtRest(word)) return close(agent, place);
  if (stageOf(word) === Stage.Stopping) release(agent, place);
  else beginStop(agent, place, Ending.Stopped);
  abortChildren(agent, place, nextActive);
  abortChildren(agent, place, nextOpen);
  complete(agent, place);
}

/** Aborts the children that `next` goes through. */
export function abortChildren(agent: AgentState, place: Place, next: typeof nextOpen): void {
  agent.update(place, 0, Bit.Busy);
  for (let child = next(agent, place); child; child = next(agent, place, child)) abort(agent, child);
  agent.update(place, Bit.Busy, 0);
}

/** Carries out a live parent's request to halt a child. */
export function halt(agent: AgentState, child: Place, how: Preempt): void {
  const parent = child.parent!;
  const word = agent.word(child);
  if (!isLive(agent.word(parent)) || !(word & Bit.Open)) return;
  if (isAtRest(word)) return reportEnd(agent, child, Ending.Stopped);
  if (!(word & Bit.Decided)) decideBeforeCut(agent, child);
  if (how === 'abort') return abort(agent, child);
  if (how === 'stop' || agent.word(child) & Bit.Decided) return stop(agent, child);
  agent.update(child, 0, Bit.Held);
  suspend(agent, child);
  if (stageOf(word) === Stage.Suspended) reportEnd(agent, child, Ending.None);
}

/** Moves a stopping or suspending node on: past its children, through its own clean-up, to its end. */
export function proceed(agent: AgentState, place: Place): void {
  const word = agent.word(place);
  if (word & Bit.Busy) return;
  const isStopping = stageOf(word) === Stage.Stopping;
  if (
    place.children.length > 0 &&
    (isStopping ? !stopHeld(agent, place) : someOpen(agent, place, isUnsettled))
  ) {
    if (place.kind.shields && !(word & Bit.Cleaning)) cleanUp(agent, place);
    return;
  }
  if (place.hasPhases && !(word & Bit.Cleaning) && cleanUp(agent, place)) return;
  if (isStopping) complete(agent, place);
  else completeSuspension(agent, place);
}

const isUnsettled = (word: number): boolean =>
  stageOf(word) !== Stage.Suspended && !(word & (Bit.Parked | Bit.Postponed));

function cleanUp(agent: AgentState, place: Place): boolean {
  agent.update(place, 0, Bit.Cleaning);
  return place.driver.cleanUp(agent, place);
}

/** Once the active children are done, stops the held ones one at a time (S5). Returns whether all are done. */
function stopHeld(agent: AgentState, place: Place): boolean {
  for (let child = nextOpen(agent, place); child; child = nextOpen(agent, place)) {
    if (nextActive(agent, place) !== undefined) return false;
    agent.update(place, 0, Bit.Busy);
    stop(agent, child);
    agent.update(place, Bit.Busy, 0);
  }
  return true;
}

function complete(agent: AgentState, place: Place): void {
  recallCause(agent, place);
  place.driver.finalize(agent, place);
  finishRelease(agent, place);
  const word = agent.word(place);
  agent.update(place, Bit.Stage | Bit.GoAsked, Stage.Done);
  emit(agent, place);
  if (word & Bit.Errored) effect(agent, forgetError, place);
  if (place.isRetired && leavesGap(agent, place)) return;
  if (place.parent !== undefined) return reportEnd(agent, place, word & Bit.Ending);

  close(agent, place);
  if (word & Bit.GoAsked) queue(agent, place);
  effect(agent, callWaiters, undefined);
}

function callWaiters(agent: AgentState): void {
  const waiters = agent.extras?.waiters;
  if (waiters) for (const waiter of waiters.splice(0)) waiter();
}

/** A node that a reload has stopped stays open, so that its parent waits for what takes its place. */
function leavesGap(agent: AgentState, place: Place): boolean {
  const { parent } = place;
  if (parent === undefined) return false;
  const word = agent.word(parent);
  // A suspended parent can be told nothing, not even a result.
  const hasResult = (agent.word(place) | word) & Bit.Decided && stageOf(word) !== Stage.Suspended;
  if (hasResult || stageOf(word) === Stage.Stopping) return false;
  const isCutInit = parent.hasPhases && stageOf(word) === Stage.Suspending && place !== parent.subtree('run');
  if (isCutInit) return false;
  // Nobody waits for a branch that was set aside for another.
  const wasSetAside = agent.word(place) & Bit.Held && someOpen(agent, parent, (other) => !(other & Bit.Held));
  if (wasSetAside && !parent.hasPhases) close(agent, place);
  else agent.update(place, Bit.Held, Bit.Postponed);
  if (stageOf(word) === Stage.Suspending) proceed(agent, parent);
  return true;
}

function completeSuspension(agent: AgentState, place: Place): void {
  recallCause(agent, place);
  sleep(agent, place);
  const word = agent.word(place);
  agent.update(place, Bit.Stage | Bit.StopAsked | Bit.GoAsked, Stage.Suspended);
  emit(agent, place);
  if (word & Bit.StopAsked) {
    end(agent, place, Ending.Stopped);
    if (word & Bit.GoAsked) restart(agent, place);
  } else if (word & Bit.GoAsked) queue(agent, place);
  else if (place.parent !== undefined) reportEnd(agent, place, Ending.None);
}

/** Tells a parent that its child is done, or suspended (`Ending.None`); or parks that until it resumes. */
export function reportEnd(agent: AgentState, child: Place, ending: Ending): void {
  const parent = child.parent!;
  const word = agent.word(parent);
  const isDone = ending !== Ending.None;
  if (isDone && stageOf(word) === Stage.Suspending) noteLingering(agent);
  if (stageOf(word) === Stage.Suspending && !parent.hasPhases) {
    if (isDone || agent.word(child) & Bit.Held) agent.update(child, 0, Bit.Parked);
    // Spares a wide parallel a look at all its children for each one that settles.
    const next = nextOpen(agent, parent, child);
    if (next !== undefined && isUnsettled(agent.word(next))) return;
  } else if (isDone) close(agent, child);

  if (isUndecided(word)) parent.driver.childEnded(agent, parent, child, ending);
  else if (isLive(word)) finish(agent, parent, Ending.Stopped);
  else proceed(agent, parent);
}
