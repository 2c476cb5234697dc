import type { AgentState } from './agent-state.js';
import { NO_SLOT } from './tree/place.js';
import type { Place } from './tree/place.js';
import { Bit, isHeld } from './word.js';

// A child is open from its parent's `run` until the parent hears that it is done. A wide parent keeps
// the range in which its open children lie, so that finding them does not cost a look at every one.

/** Makes a parent's range take in a child that is being opened. */
export function widen(agent: AgentState, child: Place): void {
  const { parent, ordinal } = child;
  if (parent === undefined || parent.range === NO_SLOT) return;
  const first = agent.int(parent.range);
  const end = agent.int(parent.range + 1);
  if (end === 0 || ordinal < first) agent.control[parent.range] = ordinal;
  if (ordinal >= end) agent.control[parent.range + 1] = ordinal + 1;
}

/** Marks a node that is at rest as of no more concern to its parent, and forgets how it ran. */
export function close(agent: AgentState, child: Place): void {
  const { parent } = child;
  agent.update(child, ~Bit.PassedOver, 0);
  if (parent === undefined || parent.range === NO_SLOT) return;
  const { children, range } = parent;
  let first = agent.int(range);
  let end = agent.int(range + 1);
  while (first < end && !(agent.word(children[first]!) & Bit.Open)) first++;
  while (first < end && !(agent.word(children[end - 1]!) & Bit.Open)) end--;
  agent.control[range] = first < end ? first : 0;
  agent.control[range + 1] = first < end ? end : 0;
}

/** The first open child, or the next one after `previous`. */
export function nextOpen(agent: AgentState, { children, range }: Place, previous?: Place): Place | undefined {
  let index = previous === undefined ? 0 : previous.ordinal + 1;
  let end = children.length;
  if (range !== NO_SLOT) {
    index = Math.max(index, agent.int(range));
    end = agent.int(range + 1);
  }
  for (; index < end; index++) if (agent.word(children[index]!) & Bit.Open) return children[index];
  return undefined;
}

/** The first open child that is not held, or the next one after `previous`. */
export function nextActive(agent: AgentState, place: Place, previous?: Place): Place | undefined {
  let child = nextOpen(agent, place, previous);
  while (child !== undefined && isHeld(agent.word(child))) child = nextOpen(agent, place, child);
  return child;
}

/** Whether some open child's word passes a test. */
export function someOpen(agent: AgentState, place: Place, test: (word: number) => boolean): boolean {
  for (let child = nextOpen(agent, place); child; child = nextOpen(agent, place, child)) {
    if (test(agent.word(child))) return true;
  }
  return false;
}
