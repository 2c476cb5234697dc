import type { AgentState } from '../agent-state.js';
import { alarmAt, clearAlarm, setAlarm } from '../alarms.js';
import { respond } from '../routes/travel.js';
import type { Site } from '../tree/place.js';
import { expire } from './invalidate.js';
import { Reads } from './tracker.js';

/** The value of a guard with `holdFor` or `releaseAfter`: it turns only once `raw` has stayed turned (S7). */
export function filter(
  agent: AgentState,
  site: Site,
  before: unknown,
  raw: unknown,
  hasElapsed: boolean,
  keepsTime: boolean,
): unknown {
  const delay = raw ? site.spec.holdFor : site.spec.releaseAfter;
  if (!raw === !before || delay === 0 || hasElapsed) {
    clearAlarm(agent, site.filter);
    return raw;
  }
  if (!alarmAt(agent, site.filter) && keepsTime) setAlarm(agent, site.filter, delay, onFilterElapsed, site);
  return before;
}

/** The ring of a filter's alarm. */
export function onFilterElapsed(agent: AgentState, site: Site): void {
  clearAlarm(agent, site.filter);
  respond(agent, elapse, site);
}

function elapse(agent: AgentState, site: Site): void {
  agent.control[site.reads] = agent.int(site.reads) | Reads.Elapsed;
  expire(agent, site, true);
}
