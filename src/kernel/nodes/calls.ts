import type { Scope } from '../../api/contract.js';
import type { Outcome, Result } from '../../api/events.js';
import type { Values } from '../../api/blackboard.js';
import { refuse } from '../../support/checks.js';
import { Flag } from '../agent-state.js';
import type { AgentState } from '../agent-state.js';
import { clearAlarm } from '../alarms.js';
import { nextActive, nextOpen } from '../children.js';
import { unmark } from '../guards/evaluate.js';
import { beginResume, end, finish, reportEnd } from '../lifecycle.js';
import { markRunning, queue } from '../starting.js';
import { noteError } from '../outcomes.js';
import { leaveRoute } from '../routes/effect.js';
import { respond } from '../routes/travel.js';
import { NO_SLOT } from '../tree/place.js';
import type { Driver, Place } from '../tree/place.js';
import { Bit, Ending, isAtRest, isStarting, isUndecided, outcomeOf } from '../word.js';
import { awaitChildren } from '../work/deadline.js';
import { NO_STAMP } from './probe.js';
import type { NodeScope } from './scope.js';

type Call = (n: Scope<Values, unknown, unknown>, index: number, end: Outcome | 'suspended') => void;

const runFirstChild: Call = (n) => n.run(0);

/** Drives a node through the calls of its kind. */
export const callDriver: Driver = {
  start(agent, place) {
    invoke(agent, place, place.kind.start ?? runFirstChild, true);
  },

  carryOn(agent, place) {
    const { scope } = agent.gate;
    scope.thrown = undefined;
    if (!scope.holds(agent, place, false)) return end(agent, place, failure(agent, place, scope));
    if (!beginResume(agent, place)) return;

    const parked: Place[] = [];
    for (let child = nextOpen(agent, place); child; child = nextOpen(agent, place, child)) {
      const word = agent.word(child);
      if (word & Bit.Parked) parked.push(child);
      else if (!(word & Bit.Held) || isAtRest(word)) queue(agent, child);
    }
    if (agent.word(place) & Bit.HasMarks) {
      for (const child of place.children)
        if (agent.word(child) & Bit.PassedOver) scope.probePassedOver(agent, child);
    }
    agent.update(place, 0, Bit.Disturbed);
    for (const child of parked) {
      const word = agent.word(child);
      if (!(word & Bit.Parked)) continue;
      agent.update(child, Bit.Parked, 0);
      reportEnd(agent, child, isAtRest(word) ? word & Bit.Ending : Ending.None);
    }
    invoke(agent, place, parked.length === 0 || place.children.length > 1 ? place.kind.onChange : undefined);
  },

  conclude(agent, place, child, ending, cutShort) {
    const { onOutcome, onCutShort, onChild } = place.kind;
    const call = (cutShort && onCutShort) || onOutcome;
    if (call === undefined) return onChild === undefined ? ending : Ending.None;
    // What it reads joins what it watches already.
    const scope = point(agent, place, place.stamp === NO_SLOT ? 0 : agent.int(place.stamp));
    try {
      const result = call(scope, child.ordinal, ending === Ending.Success ? 'success' : 'failure');
      return result === undefined ? Ending.None : endingOf(result);
    } catch (error) {
      return crash(agent, place, error);
    } finally {
      agent.gate.isDeciding = false;
    }
  },

  childEnded(agent, place, child, ending) {
    // The guards behind a shield could not be read when the branch was passed over.
    if (child.hasShield && agent.word(child) & Bit.PassedOver)
      agent.gate.scope.probePassedOver(agent, child, true);
    invoke(agent, place, place.kind.onChild, false, child.ordinal, outcomeOf(ending) ?? 'suspended');
  },

  cleanUp(agent, place) {
    awaitChildren(agent, place);
    return true;
  },

  finalize(agent, place) {
    const { onDone } = place.kind;
    if (onDone === undefined) return;
    try {
      onDone(point(agent, place, 0), outcomeOf(agent.word(place))!);
    } catch (error) {
      leaveRoute(agent);
      agent.reportError(error, place.info.path, place);
    }
    agent.gate.isDeciding = false;
  },
};

function point(agent: AgentState, place: Place, stamp: number): NodeScope {
  const { scope } = agent.gate;
  if (!place.kind.pure) leaveRoute(agent);
  agent.gate.isDeciding = true;
  agent.flags |= Flag.Unswept;
  scope.agent = agent;
  scope.place = scope.caller = place;
  scope.stamp = stamp;
  scope.previous = stamp === 0 ? NO_STAMP : stamp;
  scope.thrown = undefined;
  return scope;
}

/** Makes one call of a live node's kind, and then does what it asked for. */
function invoke(
  agent: AgentState,
  place: Place,
  call: Call | undefined,
  isStart = false,
  index = -1,
  end: Outcome | 'suspended' = 'stopped',
): void {
  if (!isUndecided(agent.word(place))) return;
  if (call !== undefined) {
    const scope = point(agent, place, place.stamp === NO_SLOT ? 0 : agent.int(place.stamp));
    if (place.stamp !== NO_SLOT) agent.control[place.stamp] = scope.stamp = agent.gate.newStamp();
    agent.gate.formerStamp = scope.previous;
    scope.isStart = isStart;
    scope.isKeeping = false;
    scope.ending = Ending.None;
    let ending: Ending;
    try {
      call(scope, index, end);
      ending = (scope.ending as Ending) === Ending.Failure ? failure(agent, place, scope) : scope.ending;
    } catch (error) {
      ending = crash(agent, place, error);
    }
    agent.gate.isDeciding = false;
    agent.gate.formerStamp = NO_STAMP;
    if (ending !== Ending.None) {
      if (isStart) agent.gate.cause = undefined;
      return finish(agent, place, ending);
    }
  }
  // It sleeps with no child active (L2).
  const isAsleep =
    isStarting(agent.word(place)) && agent.gate.halts === undefined && !nextActive(agent, place);
  if (isAsleep) markRunning(agent, place);
}

/** A failure that follows the reading of a guard that threw is one by error (R6). */
function failure(agent: AgentState, place: Place, { thrown }: NodeScope): Ending {
  if (thrown === undefined) return Ending.Failure;
  agent.update(place, 0, Bit.Errored);
  for (const site of place.sites)
    if (agent.slots[site.value] === thrown) noteError(agent, place, thrown.error);
  return Ending.Failure;
}

function crash(agent: AgentState, place: Place, error: unknown): Ending {
  noteError(agent, place, error);
  agent.reportError(error, place.info.path, place);
  return Ending.Failure;
}

/** A result as a word stores it. */
export function endingOf(result: Result): Ending {
  if (result === 'success') return Ending.Success;
  return result === 'failure' ? Ending.Failure : refuse('A result', 'SUCCESS or FAILURE', result);
}

/** Tells a node that a guard which it watches has changed: an entry guard of the child `index`, if given. */
export function notifyChange(agent: AgentState, place: Place, index = -1): void {
  agent.update(place, 0, Bit.Disturbed);
  invoke(agent, place, place.kind.onChange, false, index);
}

/** The ring of the alarm that `wake` sets. */
export function onWake(agent: AgentState, place: Place): void {
  clearAlarm(agent, place.wake);
  respond(agent, wake, place);
}

function wake(agent: AgentState, place: Place): void {
  // The call may let go of what it watches.
  if (place.stamp !== NO_SLOT) agent.update(place, 0, Bit.Disturbed);
  invoke(agent, place, place.kind.onWake);
}

/** The ring of the alarm that a guard's `retryAfter` sets. */
export function onRetry(agent: AgentState, branch: Place): void {
  respond(agent, retry, branch);
}

function retry(agent: AgentState, branch: Place): void {
  unmark(agent, branch);
  notifyChange(agent, branch.parent!);
}
