import {
  callHook,
  Ending,
  evaluate,
  expire,
  hasThrown,
  isAtRest,
  isPolled,
  isWatched,
  NO_SLOT,
  onResult,
  Reads,
  Stage,
  stageOf,
  subscribeStream,
  takeControl,
  taskOf,
} from '../../internal.js';
import type { AgentState, Site } from '../../internal.js';
import type { SavedAgent } from '../format/schema.js';
import { hasIdentity } from '../format/values.js';
import { mend } from '../reload/mend.js';
import { SOME_OBJECT } from './load-agent.js';
import type { Reader } from './reader.js';

/** Sets a loaded agent going again. The engine must be busy, so that all of it happens in the agent's own turn. */
export function revive(agent: AgentState, saved: SavedAgent, reader: Reader): void {
  const match = reader.match(saved.tree);
  const isPlain = match.isExact && !saved.work?.some(({ by }) => by === 'async') && !hostsAny(agent);
  if (isPlain) return refreshGuards(agent);
  reader.engine.post(agent, () => {
    takeControl(agent);
    openGuards(agent, !match.isExact);
    refreshGuards(agent);
    const tasks = (saved.work ?? []).flatMap(({ node, by }) => {
      const place = by === 'async' && match.place(node);
      return (place && taskOf(agent, place)) || [];
    });
    if (!match.isExact) mend(agent, saved, reader);
    for (const task of tasks) {
      const ending = task.isAwaited ? callHook(task, onResult) : Ending.None;
      agent.gate.epoch++;
      if (ending !== Ending.None) onResult(task, ending);
    }
  });
}

const isHosted = (agent: AgentState, site: Site): boolean =>
  (site.hidden !== undefined || site.filter !== NO_SLOT) && !isAtRest(agent.word(site.host));

const hostsAny = (agent: AgentState): boolean =>
  agent.binding.layout.sites.some((site) => isHosted(agent, site));

/**
 * Subscribes the streams of active nodes again. Each keeps its last value until it emits. One that has failed
 * gets another chance only if the tree `isNew`.
 */
export function openGuards(agent: AgentState, isNew: boolean): void {
  for (const site of agent.binding.layout.sites) {
    if (site.hidden === undefined) continue;
    if (!isHosted(agent, site)) agent.slots[site.hidden.slot] = undefined;
    else if (isNew || !hasThrown(agent.slots[site.hidden.slot])) subscribeStream(agent, site);
  }
}

/** Whether a guard is worth reading again. The filter of a node that is stopping can decide nothing. */
export function matters(agent: AgentState, site: Site): boolean {
  const isOver = site.filter !== NO_SLOT && stageOf(agent.word(site.host)) === Stage.Stopping;
  return !isOver && isWatched(agent, site);
}

/** Reads the watched guards again, since their code may have changed. Those that wait for a poll or a turn still do. */
function refreshGuards(agent: AgentState): void {
  for (const site of agent.binding.layout.sites) {
    const reads = agent.int(site.reads);
    if (reads & Reads.Outdated) {
      if (site.filter !== NO_SLOT && !agent.extras?.turn?.due && matters(agent, site))
        expire(agent, site, false);
      continue;
    }
    const polled = isPolled(agent, site) || (site.spec.every > 0 && agent.extras?.rechecks?.has(site));
    if (agent.slots[site.value] === SOME_OBJECT) adoptObject(agent, site);
    else if (!polled && matters(agent, site)) expire(agent, site, false);
  }
}

/** Gets a guard's object back, without that counting as a change. */
export function adoptObject(agent: AgentState, site: Site): void {
  evaluate(agent, site, false);
  if (hasIdentity(agent.slots[site.value])) return;
  agent.slots[site.value] = SOME_OBJECT;
  expire(agent, site, false);
}
