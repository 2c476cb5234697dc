import { Flag } from './agent-state.js';
import type { AgentState } from './agent-state.js';
import { nextActive } from './children.js';
import { NO_SLOT } from './tree/place.js';
import type { Place } from './tree/place.js';
import { Bit, Ending, Stage, stageOf } from './word.js';

// L7: a result travels up the moment it is decided, ahead of the `done` events, so that how long a stop
// takes changes nothing.

/** Fixes a node's result, and that of each ancestor whose own follows from it. */
export function decide(agent: AgentState, place: Place, ending: Ending): void {
  for (;;) {
    agent.update(place, Bit.Ending | (ending === Ending.Success ? Bit.Errored : 0), ending | Bit.Decided);
    if (place.stamp !== NO_SLOT) agent.slots[place.stamp] = 0;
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
  if (!(agent.flags & Flag.Lingered)) return;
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

/** Makes a node's coming failure one by error: its `done` carries the error, and `invert` leaves it be (R6). */
export function noteError(agent: AgentState, place: Place, error: unknown): void {
  agent.update(place, 0, Bit.Errored);
  (agent.more.errors ??= new Map()).set(place, error);
}
