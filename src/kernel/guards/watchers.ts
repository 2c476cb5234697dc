import type { AgentState } from '../agent-state.js';
import { NO_SLOT } from '../tree/place.js';
import type { Place, Site } from '../tree/place.js';
import { Bit, isAtRest, isUndecided, Stage, stageOf } from '../word.js';
import { Reads } from './tracker.js';

// Each call of a node gives it a new stamp, and stamps each guard that it reads. So a node watches just
// what it read last, and nothing has to be unsubscribed.

/** The stamp on the entry guards of a branch while it is passed over (S4). */
export const markStamp = (branch: Place): number => -1 - branch.index;

/** The branch whose stamp a guard bears, if that is still passed over. */
export function passedOverBranchOf(agent: AgentState, site: Site): Place | undefined {
  const stamp = agent.int(site.stamp);
  const branch = stamp < 0 ? agent.binding.layout.places[-1 - stamp] : undefined;
  return branch && agent.word(branch) & Bit.PassedOver ? branch : undefined;
}

/** The same, if the guard is being watched for it: its parent may yet choose it again. */
export function markedBranchOf(agent: AgentState, site: Site): Place | undefined {
  const branch = passedOverBranchOf(agent, site);
  return branch && isUndecided(agent.word(branch.parent!)) ? branch : undefined;
}

/** The node that watches a guard, if one does. */
export function watcherOf(agent: AgentState, site: Site): Place | undefined {
  const stamp = agent.int(site.stamp);
  if (stamp <= 0) return undefined;
  for (let place: Place | undefined = site.place; place !== undefined; place = place.parent) {
    if (place.stamp !== NO_SLOT && agent.int(place.stamp) === stamp) return place;
  }
  return undefined;
}

/** Whether a guard's filter is keeping time, for which it must see each change, watched or not (R2). */
export function isFiltering(agent: AgentState, site: Site): boolean {
  if (site.filter === NO_SLOT) return false;
  const word = agent.word(site.host);
  return !isAtRest(word) && stageOf(word) !== Stage.Suspended;
}

/** Whether a change of a guard matters to anything. */
export function isWatched(agent: AgentState, site: Site): boolean {
  return (
    watcherOf(agent, site) !== undefined ||
    markedBranchOf(agent, site) !== undefined ||
    isFiltering(agent, site)
  );
}

/** Whether a guard's last reading may still be gone by. Any other guard is read afresh when it is next needed. */
export function isRemembered(agent: AgentState, site: Site): boolean {
  if (watcherOf(agent, site) ?? passedOverBranchOf(agent, site)) return true;
  // An error is remembered so that it is not reported twice.
  return (
    (agent.int(site.reads) & Reads.Threw) !== 0 ||
    (site.filter !== NO_SLOT && !isAtRest(agent.word(site.host)))
  );
}
