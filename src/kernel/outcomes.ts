import { Flag } from './agent-state.js';
import type { AgentState } from './agent-state.js';
import { nextActive } from './children.js';
import { leaveRoute } from './routes/effect.js';
import { LINGERED } from './tree/layout.js';
import { NO_SLOT } from './tree/place.js';
import type { Place } from './tree/place.js';
import { Bit, Ending, Stage, stageOf } from './word.js';

// L7: a result travels up the moment it is decided, ahead of the `done` events, so that how long a stop
// takes changes nothing.

/** Fixes a node's result, and that of each ancestor whose own follows from it. */
export function decide(agent: AgentState, place: Place, ending: Ending): void {
  agent.flags |= Flag.Unswept;
  for (;;) {
    agent.update(place, Bit.Ending | (ending === Ending.Success ? Bit.Errored : 0), ending | Bit.Decided);
    if (place.stamp !== NO_SLOT) agent.control[place.stamp] = 0;
    const { parent } = place;
    if (parent === undefined) return;
    const word = agent.word(parent);
    if (word & Bit.Decided) return;
    agent.update(parent, 0, agent.word(place) & Bit.Errored);
    ending = parent.driver.conclude(agent, parent, place, ending, stageOf(word) === Stage.Stopping);
    if (ending === Ending.None) return;
    place = parent;
  }
}

/**
 * Before a subtree is cut short: a node in it, such as a selector, may have been waiting for a decided
 * child's `done` only in case it had more to start. Now it cannot, so its result is decided too.
 */
export function decideBeforeCut(agent: AgentState, place: Place): void {
  if (agent.int(LINGERED) === 0) return;
  for (let child = nextActive(agent, place); child; child = nextActive(agent, place, child)) {
    if (!(agent.word(child) & Bit.Decided)) decideBeforeCut(agent, child);
    if (agent.word(place) & Bit.Decided) return;
    const word = agent.word(child);
    // One that is about to start still bears the result of its last run.
    if (!(word & Bit.Decided) || word & (Bit.Queued | Bit.Postponed) || !place.kind.onCutShort) continue;
    const ending = place.driver.conclude(agent, place, child, word & Bit.Ending, true);
    if (ending !== Ending.None) decide(agent, place, ending);
  }
}

/** Notes that a node has been slow to stop. Until one has, `decideBeforeCut` has nothing to look for. */
export function noteLingering(agent: AgentState): void {
  agent.control[LINGERED] = 1;
}

/** Makes a node's coming failure one by error: its `done` carries the error, and `invert` leaves it be (R6). */
export function noteError(agent: AgentState, place: Place, error: unknown): void {
  leaveRoute(agent);
  agent.update(place, 0, Bit.Errored);
  keepError(agent, place, error);
}

/** Keeps what a node threw, for its `done` event. */
export function keepError(agent: AgentState, place: Place, error: unknown): void {
  (agent.more.errors ??= new Map()).set(place, error);
}

/** Lets go of what a node threw. */
export function forgetError(agent: AgentState, place: Place): void {
  agent.extras?.errors?.delete(place);
}
