import { defer } from 'rxjs';
import { refuse } from '../../support/checks.js';
import { isStream, Sink } from '../../support/streams.js';
import type { AgentState } from '../agent-state.js';
import { clearAlarm, pauseAlarm, resumeAlarm } from '../alarms.js';
import { effect } from '../routes/effect.js';
import { NO_SLOT } from '../tree/place.js';
import type { Place, Site } from '../tree/place.js';
import { evaluate, Thrown } from './evaluate.js';
import { expire } from './invalidate.js';
import { Reads } from './tracker.js';

// Stream guards and filtered guards have a past, so they last as long as their host: the outermost selector
// or loop that has them as an entry guard, or else their own node (R2).

/** Subscribes the streams, and starts the filters, that a node hosts. */
export function openHosted(agent: AgentState, host: Place): void {
  for (const site of host.hosted) {
    if (site.hidden) effect(agent, subscribeStream, site);
    if (site.filter !== NO_SLOT) evaluate(agent, site, false);
  }
}

/** Feeds a stream guard's hidden key. */
export function subscribeStream(agent: AgentState, site: Site): void {
  if (agent.gate.tap?.isReplay) return agent.gate.flush();
  const key = site.hidden!;
  const report = (error: unknown) =>
    agent.reportError(error, `the guard of ${site.place.info.path}`, site.place);
  const sink = new Sink({
    next: (value) => agent.write(key, value),
    error: (error) =>
      agent.gate.batch(() => {
        report(error);
        agent.write(key, new Thrown(error));
      }),
    teardownError: report,
  });
  (agent.more.streams ??= new Map()).set(site, sink);
  sink.listen(
    defer(() => {
      const stream = site.spec.observe!(agent.self);
      return isStream(stream) ? stream : refuse('What "observe" returns', 'an Observable', stream);
    }),
  );
}

/** Pauses the filters. Streams stay subscribed, since a hot one would not repeat what they missed. */
export function pauseHosted(agent: AgentState, host: Place): void {
  for (const site of host.hosted) if (site.filter !== NO_SLOT) effect(agent, pauseAlarm, site.filter);
}

/** Lets the filters go on, from what their guards say now. */
export function resumeHosted(agent: AgentState, host: Place): void {
  for (const site of host.hosted) {
    if (site.filter === NO_SLOT) continue;
    effect(agent, resumeAlarm, site.filter);
    expire(agent, site, false);
  }
}

/** Unsubscribes, and forgets the past. */
export function closeHosted(agent: AgentState, host: Place): void {
  for (const site of host.hosted) {
    effect(agent, forget, site);
    agent.control[site.reads] = Reads.Stale;
  }
}

function forget(agent: AgentState, site: Site): void {
  if (site.filter !== NO_SLOT) clearAlarm(agent, site.filter);
  if (site.hidden) {
    agent.more.streams?.get(site)?.unsubscribe();
    agent.more.streams?.delete(site);
    agent.slots[site.hidden.slot] = undefined;
  }
  agent.slots[site.value] = undefined;
}
