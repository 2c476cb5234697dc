import { HIDDEN } from '../../blackboard/keys.js';
import type { Key } from '../../blackboard/keys.js';
import { Flag } from '../agent-state.js';
import type { AgentState } from '../agent-state.js';
import { blameGuard } from '../causes.js';
import { notifyChange } from '../nodes/calls.js';
import type { Place, Site } from '../tree/place.js';
import { Bit } from '../word.js';
import { evaluate } from './evaluate.js';
import type { Due } from './invalidate.js';
import { hasRead, Reads } from './tracker.js';
import { isFiltering, markedBranchOf, watcherOf } from './watchers.js';

/** Reads the outermost of an agent's due guards again, and tells its watcher if it has changed (R1, R4). */
export function reactToNext(agent: AgentState, due: Due): void {
  const { engine, readAt } = agent.binding;
  const site = due.take();
  const { keys } = due;
  if (due.size === 0) {
    agent.due = due.keys = undefined;
    engine.recycle(due);
  }
  if (!(agent.int(site.reads) & Reads.Outdated)) return;

  const watcher = watcherOf(agent, site);
  const branch = watcher ? undefined : markedBranchOf(agent, site);
  const written = keys && namesRead(agent, site, keys);
  if (watcher !== undefined || isFiltering(agent, site)) {
    readAt[site.index] = engine.epoch;
    if (!evaluate(agent, site, true)) return;
  }
  if (branch !== undefined) {
    // From the top, since an outer guard may now keep this one from being read at all.
    if (agent.word(branch) & Bit.PassedOver) engine.scope.probePassedOver(agent, branch);
    if (agent.word(branch) & Bit.PassedOver) return;
  }
  const listener = watcher ?? branch?.parent;
  if (listener === undefined) return;
  if (agent.flags & Flag.Audible) blameGuard(agent, site.place, written ?? []);
  notifyChange(agent, listener, childToward(listener, site.place));
}

/** The index of the child through which a descendant is reached, or -1 for the node itself. */
function childToward(ancestor: Place, place: Place): number {
  if (place === ancestor) return -1;
  while (place.parent !== ancestor) place = place.parent!;
  return place.ordinal;
}

function namesRead(agent: AgentState, site: Site, keys: ReadonlySet<Key>): string[] {
  const names: string[] = [];
  for (const key of keys) if (key.name !== HIDDEN && hasRead(agent, site, key)) names.push(key.name);
  return names;
}
