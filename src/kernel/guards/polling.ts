import { Flag } from '../agent-state.js';
import type { AgentState } from '../agent-state.js';
import { Alarm } from '../alarms.js';
import { takeControl } from '../routes/effect.js';
import { noteExpiry } from '../routes/news.js';
import { Source } from '../tree/guard-spec.js';
import type { Site } from '../tree/place.js';
import { awaitFrame } from '../turns.js';
import { isAtRest, Stage, stageOf } from '../word.js';
import { Reads } from './tracker.js';
import type { Tracker } from './tracker.js';
import { isWatched } from './watchers.js';

// Guards that no write announces are read again by frame or by timer, but only while they are watched (R2).

/** After a guard has been read: arranges its next reading, if it needs one. It is blind if its keys cannot tell it of every change. */
export function keepFresh(agent: AgentState, site: Site, tracker: Tracker, isBlind: boolean): void {
  const { source, every } = site.spec;
  const { until } = tracker;
  tracker.until = undefined;
  setPolled(agent, site, source === Source.Poll ? every === 0 : source === Source.Predicate && isBlind);

  const { clock } = agent.gate;
  const pending = agent.extras?.rechecks?.get(site);
  if (every > 0) {
    if (pending === undefined) recheck(agent, site).set(Math.max(every, clock.latest - clock.now));
  } else if (until !== undefined) {
    const { timers } = clock;
    if (pending === undefined || timers.dueOf(pending) !== until) {
      const alarm = recheck(agent, site);
      if (until < Infinity) timers.add(alarm, until);
    }
  } else if (pending !== undefined) dropRecheck(agent, site);
}

/** Whether a guard is among those that an agent reads each frame. */
export const isPolled = (agent: AgentState, site: Site): boolean => agent.extras?.polled?.has(site) === true;

/** Adds a guard to those, or takes it out. */
export function setPolled(agent: AgentState, site: Site, isWanted: boolean): void {
  if (isWanted === isPolled(agent, site)) return;
  agent.flags |= Flag.Polls | Flag.Unswept;
  const polled = (agent.more.polled ??= new Set());
  if (isWanted) polled.add(site);
  else polled.delete(site);
}

/** A new alarm, not yet set, that has a guard read again. */
export function recheck(agent: AgentState, site: Site): Alarm<Site> {
  dropRecheck(agent, site);
  const alarm = new Alarm(agent, onRecheck, site);
  (agent.more.rechecks ??= new Map()).set(site, alarm);
  agent.flags |= Flag.Polls | Flag.Unswept;
  return alarm;
}

function dropRecheck(agent: AgentState, site: Site): void {
  const { rechecks } = agent.more;
  rechecks?.get(site)?.cancel();
  rechecks?.delete(site);
}

/** The ring of the alarm that has one guard read again. */
export function onRecheck(agent: AgentState, site: Site): void {
  dropRecheck(agent, site);
  noteExpiry(agent, site, true);
}

/** The guards that an agent reads again by frame or by timer. */
export function polledSites(agent: AgentState): Site[] {
  const { evaluation, polled = [], rechecks } = agent.more;
  if (evaluation === 'frame') return agent.binding.layout.sites.filter((site) => isWatched(agent, site));
  return [...polled, ...[...(rechecks?.keys() ?? [])].filter((site) => site.spec.every > 0)];
}

/** The ring of the alarm that polls an agent's guards. */
export function onPoll(agent: AgentState): void {
  const { evaluation, polled } = agent.more;
  if (evaluation !== 'frame') return polled?.forEach((site) => noteExpiry(agent, site, false));
  for (const site of agent.binding.layout.sites) {
    if (site.spec.every === 0 && isWatched(agent, site)) noteExpiry(agent, site, false);
  }
}

/** Once an agent has settled: drops the alarms that nothing needs any more, and sets the one that polls. */
export function sweep(agent: AgentState): void {
  const { more } = agent;
  const { root, sites } = agent.binding.layout;
  if (more.polled?.size || more.rechecks?.size) dropUnwatched(agent);

  const word = agent.word(root);
  const isAwake = !isAtRest(word) && stageOf(word) !== Stage.Suspended;
  if (more.polled?.size || (more.evaluation === 'frame' && isAwake && sites.length > 0)) {
    if (more.poller === undefined)
      awaitFrame(agent, (more.poller = new Alarm(agent, onPoll, undefined)), 'polls');
  } else {
    more.poller?.cancel();
    more.poller = undefined;
  }
  // A reload can give even a suspended agent work to do.
  if (more.turn && (isAwake ? more.turn.isIdle : more.turn.frames.size === 0)) {
    // Guards that were due stay out of date, and are read when they are next needed.
    more.turn.cancel();
  }
  agent.flags &= ~Flag.Unswept;
}

function dropUnwatched(agent: AgentState): void {
  const { polled = [], rechecks } = agent.more;
  for (const site of [...polled, ...(rechecks?.keys() ?? [])]) {
    if (isWatched(agent, site)) continue;
    setPolled(agent, site, false);
    dropRecheck(agent, site);
    if (agent.int(site.stamp) === 0) continue;
    // Whoever left the stamp would trust its value.
    takeControl(agent);
    agent.control[site.reads] = agent.int(site.reads) | Reads.Expired;
  }
}
