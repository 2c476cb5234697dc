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
  const last = agent.int(parent.range + 1);
  if (first > last || ordinal < first) agent.slots[parent.range] = ordinal;
  if (first > last || ordinal > last) agent.slots[parent.range + 1] = ordinal;
}

/** Marks a node as of no more concern to its parent. */
export function close(agent: AgentState, child: Place): void {
  const { parent } = child;
  agent.update(child, Bit.Open | Bit.Queued | Bit.Postponed | Bit.Parked | Bit.Held, 0);
  if (parent === undefined || parent.range === NO_SLOT) return;
  const { children, range } = parent;
  let first = agent.int(range);
  let last = agent.int(range + 1);
  while (first <= last && !(agent.word(children[first]!) & Bit.Open)) first++;
  while (first < last && !(agent.word(children[last]!) & Bit.Open)) last--;
  agent.slots[range] = first;
  agent.slots[range + 1] = last;
}

/** The first open child, or the next one after `previous`. */
export function nextOpen(agent: AgentState, { children, range }: Place, previous?: Place): Place | undefined {
  let index = previous === undefined ? 0 : previous.ordinal + 1;
  let last = children.length - 1;
  if (range !== NO_SLOT) {
    index = Math.max(index, agent.int(range));
    last = agent.int(range + 1);
  }
  for (; index <= last; index++) if (agent.word(children[index]!) & Bit.Open) return children[index];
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
