import type { Key } from '../../blackboard/keys.js';
import { Agenda } from '../agenda.js';
import { Flag } from '../agent-state.js';
import type { AgentState } from '../agent-state.js';
import { isHeard } from '../events.js';
import { leaveRoute } from '../routes/effect.js';
import type { Site } from '../tree/place.js';
import { turnOf } from '../turns.js';
import { FIRST_READERS, visitLateReaders } from './readers.js';
import { hasRead, Reads } from './tracker.js';
import { isRemembered, isWatched } from './watchers.js';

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
  if (mayWait && agent.flags & Flag.Periodic) {
    leaveRoute(agent);
    return (turnOf(agent).due ??= new Due());
  }
  const engine = agent.gate;
  engine.enqueue(agent);
  return (agent.due ??= engine.spareDues.pop() ?? new Due());
}

/** Marks the guards that read a key as out of date. Returns whether the agent cares about the key. */
export function invalidateKey(agent: AgentState, key: Key): boolean {
  const sites = agent.binding.layout.tracker.readers[key.index];
  if (sites === undefined) return false;
  const isPeriodic = (agent.flags & Flag.Periodic) !== 0;
  let found = false;
  for (let index = 0; index < sites.length && index < FIRST_READERS; index++) {
    if (invalidate(agent, sites[index]!, key)) found = true;
  }
  if (sites.length > FIRST_READERS && visitLateReaders(agent, key, sites, !isPeriodic, invalidate))
    found = true;
  if (agent.situation === undefined ? isHeard(agent) : agent.flags & Flag.Audible) {
    const due = agent.due ?? agent.extras?.turn?.due;
    if (due !== undefined) (due.keys ??= new Set()).add(key);
  }
  // One that waits for its turn must still hear of a write of its own.
  return found || (isPeriodic && hasDueGuards(agent));
}

/** Marks one guard as out of date, if it has read the key. Returns whether that has made it due. */
function invalidate(agent: AgentState, site: Site, key: Key): boolean {
  const reads = agent.int(site.reads);
  if (!hasRead(agent, site, key, reads)) return false;
  agent.control[site.reads] = reads | Reads.Stale;
  // An agent reacts at once to its own writes, even between its turns (R3).
  const mayWait = agent.gate.current !== agent;
  if (agent.flags & Flag.Periodic ? !needsReading(agent, site, reads, mayWait) : reads & Reads.Stale)
    return false;
  // A shared situation knows nothing of forgotten guards, so an agent that is alone must not stir for them either.
  if (!isRemembered(agent, site) && (mayWait || agent.int(site.stamp) !== agent.gate.formerStamp))
    return false;
  dueOf(agent, mayWait).add(site);
  return true;
}

/** A periodic agent gets no turn for a guard that nothing watches, and does not wait for one after its own write. */
function needsReading(agent: AgentState, site: Site, reads: number, mayWait: boolean): boolean {
  if (mayWait) return !(reads & Reads.Outdated) && isWatched(agent, site);
  return !(reads & Reads.Stale) || isWatched(agent, site);
}

/** Has a guard read again although no key has changed. */
export function expire(agent: AgentState, site: Site, mayWait: boolean): void {
  agent.control[site.reads] = agent.int(site.reads) | Reads.Expired;
  dueOf(agent, mayWait).add(site);
}

/** Whether some guard of an agent has changed, or may have, and nothing has reacted yet. */
export function hasDueGuards(agent: AgentState): boolean {
  return agent.due !== undefined || agent.extras?.turn?.due !== undefined;
}
