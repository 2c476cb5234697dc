import { messageOf } from '../../support/checks.js';
import { isStream, isThenable } from '../../support/streams.js';
import { isSame } from '../../support/values.js';
import { Flag } from '../agent-state.js';
import type { AgentState } from '../agent-state.js';
import { clearAlarm } from '../alarms.js';
import type { Tap } from '../tap.js';
import { Source } from '../tree/guard-spec.js';
import { NO_SLOT } from '../tree/place.js';
import type { Place, Site } from '../tree/place.js';
import { Bit } from '../word.js';
import { filter } from './filter.js';
import { keepFresh } from './polling.js';
import { Reads } from './tracker.js';
import type { Tracker } from './tracker.js';
import { markedBranchOf } from './watchers.js';

/** In place of the value of a guard that threw. */
export class Thrown {
  constructor(readonly error: unknown) {}
}

/** Whether a guard's value is a `Thrown`. */
export const hasThrown = (value: unknown): value is Thrown =>
  typeof value === 'object' && value instanceof Thrown;

/**
 * A guard's value for a reader with the given stamp. The last value serves if the reader has watched it all
 * along (it bears the reader's `previous` stamp), or if no user code has run since it was read.
 */
export function readGuard(agent: AgentState, site: Site, stamp: number, previous: number): unknown {
  const { slots, binding } = agent;
  const { epoch } = binding.engine;
  const isTrusted = slots[site.stamp] === previous || binding.readAt[site.index] === epoch;
  slots[site.stamp] = stamp;
  binding.readAt[site.index] = epoch;
  if (!isTrusted || agent.int(site.reads) & Reads.Outdated) evaluate(agent, site);
  return slots[site.value];
}

/** Calls a guard, and keeps its value and what it read. Returns whether the value has changed. */
export function evaluate(agent: AgentState, site: Site): boolean {
  const { slots } = agent;
  const { engine, layout } = agent.binding;
  const { tracker } = layout;
  const { plainReads } = engine;
  const before = slots[site.value];
  const reads = agent.int(site.reads);
  let value: unknown;
  tracker.agent = agent;
  tracker.site = site;
  tracker.mask = 0;
  const began = agent.flags & Flag.Metered ? performance.now() : 0;
  try {
    value = engine.tap ? callThrough(engine.tap, agent, site, tracker) : call(agent, site, tracker);
    if (value !== before && typeof value === 'object') refuseAsync(value);
  } catch (error) {
    value = thrown(agent, site, error, reads & Reads.Stale ? undefined : before);
  }
  tracker.site = undefined;
  if (began > 0) agent.more.meter?.(site.place, performance.now() - began);
  slots[site.reads] = tracker.mask | (reads & Reads.Polled);
  const isBlind = tracker.mask === 0 || engine.plainReads !== plainReads;
  if (site.spec.source !== Source.Predicate || isBlind || reads & Reads.Polled)
    keepFresh(agent, site, tracker, isBlind);
  tracker.agent = undefined;

  if (site.filter !== NO_SLOT) {
    if (hasThrown(value)) clearAlarm(agent, site.filter);
    else
      value = filter(
        agent,
        site,
        hasThrown(before) ? undefined : before,
        value,
        (reads & Reads.Elapsed) !== 0,
      );
  }
  if (isSame(value, before)) return false;
  slots[site.value] = value;
  if (value && agent.int(site.stamp) < 0 && !hasThrown(value)) unmark(agent, markedBranchOf(agent, site));
  return true;
}

/** Lets a branch that was passed over be chosen again (S4). */
export function unmark(agent: AgentState, branch: Place | undefined): void {
  if (branch === undefined) return;
  agent.update(branch, Bit.PassedOver, 0);
  agent.update(branch.parent!, 0, Bit.Disturbed);
  if (branch.retry !== NO_SLOT) clearAlarm(agent, branch.retry);
}

const callThrough = (tap: Tap, agent: AgentState, site: Site, tracker: Tracker): unknown =>
  tap.guard(agent, site, () => call(agent, site, tracker));

function call(agent: AgentState, site: Site, tracker: Tracker): unknown {
  const { source, read } = site.spec;
  if (source === Source.Stream) {
    const value = tracker.read(site.hidden!);
    if (hasThrown(value)) throw value;
    return value;
  }
  const view = (site.place.view ??= tracker.viewOf(site.place.space));
  if (source === Source.Predicate) return read(view);
  return read(view, source === Source.Poll ? agent.self : tracker);
}

function refuseAsync(value: unknown): void {
  const isPromise = isThenable(value);
  if (!isPromise && !isStream(value)) return;
  if (isPromise) value.then(undefined, () => {});
  throw new TypeError(
    `A guard returned ${isPromise ? 'a Promise' : 'an Observable'}, which is always truthy. ` +
      'Pass an Observable as the guard itself or as { observe }, or write the result to a key.',
  );
}

/** Reports an error, unless the guard has only been read again and has thrown the same one (R6). */
function thrown(agent: AgentState, site: Site, error: unknown, before: unknown): Thrown {
  // A stream's error was reported as it came.
  if (error instanceof Thrown) return error;
  if (hasThrown(before) && messageOf(before.error) === messageOf(error)) return before;
  agent.reportError(error, `the guard of ${site.place.info.path}`, site.place);
  return new Thrown(error);
}
