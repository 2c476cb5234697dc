import type { AgentState } from './agent-state.js';
import { widen } from './children.js';
import { emit } from './events.js';
import type { Place } from './tree/place.js';
import { Bit, isAtRest, isStarting, Stage, stageOf } from './word.js';

// The way up to `running`. A start never happens on the spot: it waits until reactions are over (R3).

/** Asks a node to start, resume or go on when its turn comes. */
export function queue(agent: AgentState, place: Place): void {
  const { engine, startCauses } = agent.binding;
  widen(agent, place);
  agent.update(place, Bit.Held | Bit.Postponed, Bit.Open | Bit.Queued);
  if (engine.cause !== undefined) startCauses[place.index] = engine.cause;
  engine.starts.add(place);
}

/** Asks the root to start: now if it is at rest, or as soon as it is if it has been asked to stop. */
export function restart(agent: AgentState, root: Place): void {
  const word = agent.word(root);
  if (isAtRest(word)) queue(agent, root);
  else if (stageOf(word) === Stage.Stopping || word & Bit.StopAsked) agent.update(root, 0, Bit.GoAsked);
}

/** Takes a starting node to `running`, and with it each ancestor that was waiting for that. */
export function markRunning(agent: AgentState, place: Place): void {
  for (let next: Place | undefined = place; next && isStarting(agent.word(next)); next = next.parent) {
    if (next.hasPhases && next !== place) return;
    agent.update(next, Bit.Stage, Stage.Running);
    emit(agent, next);
  }
}
