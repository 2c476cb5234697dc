import type { Key } from '../../blackboard/keys.js';
import { Agenda } from '../agenda.js';
import { Flag } from '../agent-state.js';
import type { AgentState } from '../agent-state.js';
import { isHeard } from '../events.js';
import { cycleOf } from '../livelock.js';
import type { Site } from '../tree/place.js';
import { turnOf } from '../turns.js';
import { hasRead, Reads } from './tracker.js';
import { isWatched } from './watchers.js';

/** The guards of one agent that are out of date, outer ones first (R4). */
export class Due extends Agenda<Site> {
  /** The keys that made them so, while somebody listens for causes. */
  keys: Set<Key> | undefined = undefined;

  absorb(other: Due | undefined): this {
    while (other?.size) this.add(other.take());
    for (const key of other?.keys ?? []) (this.keys ??= new Set()).add(key);
    return this;
  }
}

/** The list in which an agent's guards wait: for its reaction, or for its turn if `mayWait`. */
function dueOf(agent: AgentState, mayWait: boolean): Due {
  if (mayWait && agent.flags & Flag.Periodic) return (turnOf(agent).due ??= new Due());
  const engine = agent.gate;
  engine.enqueue(agent);
  return (agent.due ??= engine.spareDues.pop() ?? new Due());
}

/** Marks the guards that read a key as out of date. Returns whether the agent cares about the key. */
export function invalidateKey(agent: AgentState, key: Key): boolean {
  cycleOf(agent)?.noteWrite(key, agent.content(key));
  const sites = agent.binding.layout.tracker.readers[key.index];
  if (sites === undefined || agent.closed) return false;
  // An agent reacts at once to its own writes, even between its turns (R3).
  const mayWait = agent.gate.current !== agent;
  let found = false;
  for (let index = 0; index < sites.length; index++) {
    const site = sites[index]!;
    if (!hasRead(agent, site, key)) continue;
    const reads = agent.int(site.reads);
    agent.slots[site.reads] = reads | Reads.Stale;
    if (agent.flags & Flag.Periodic ? !needsReading(agent, site, reads, mayWait) : reads & Reads.Outdated)
      continue;
    dueOf(agent, mayWait).add(site);
    found = true;
  }
  if (isHeard(agent)) {
    const due = agent.due ?? agent.extras?.turn?.due;
    if (due !== undefined) (due.keys ??= new Set()).add(key);
  }
  // One that waits for its turn must still hear of a write of its own.
  return found || ((agent.flags & Flag.Periodic) !== 0 && hasDueGuards(agent));
}

/** A periodic agent gets no turn for a guard that nothing watches, and does not wait for one after its own write. */
function needsReading(agent: AgentState, site: Site, reads: number, mayWait: boolean): boolean {
  return !mayWait || (!(reads & Reads.Outdated) && isWatched(agent, site));
}

/** Has a guard read again although no key has changed. */
export function expire(agent: AgentState, site: Site, mayWait: boolean): void {
  agent.slots[site.reads] = agent.int(site.reads) | Reads.Expired;
  dueOf(agent, mayWait).add(site);
}

/** Whether some guard of an agent has changed, or may have, and nothing has reacted yet. */
export function hasDueGuards(agent: AgentState): boolean {
  return agent.due !== undefined || agent.extras?.turn?.due !== undefined;
}
