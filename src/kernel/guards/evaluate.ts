import { messageOf } from '../../support/checks.js';
import { isStream, isThenable } from '../../support/streams.js';
import { isSame } from '../../support/values.js';
import { Flag } from '../agent-state.js';
import type { AgentState } from '../agent-state.js';
import { clearAlarm } from '../alarms.js';
import { effect, leaveRoute } from '../routes/effect.js';
import type { Tap } from '../tap.js';
import { Source } from '../tree/guard-spec.js';
import { NO_SLOT } from '../tree/place.js';
import type { Place, Site } from '../tree/place.js';
import { Bit } from '../word.js';
import { filter } from './filter.js';
import { keepFresh } from './polling.js';
import { noteLateReads } from './readers.js';
import { Reads } from './tracker.js';
import type { Tracker } from './tracker.js';
import { isFiltering, markedBranchOf } from './watchers.js';

/** In place of the value of a guard that threw. */
export class Thrown {
  constructor(readonly error: unknown) {}
}

/** Whether a guard's value is a `Thrown`. */
export const hasThrown = (value: unknown): value is Thrown =>
  typeof value === 'object' && value instanceof Thrown;

/** What the reading of a guard needs to know of the control state, besides its `Stale` and `Elapsed`. */
const enum Ask {
  /** Whether the value has changed. It forks a route, so it is asked only where it matters. */
  Change = 1 << 3,
  KeepTime = 1 << 4,
}

/** In the answer to a reading, which is otherwise the guard's new `reads`. */
const CHANGED = Reads.Stale;

/**
 * A guard's `reads`, for a reader with the given stamp. The last value serves if the reader has watched it all
 * along (it bears the reader's `previous` stamp), or if no user code has run since it was read. On a
 * first look, the value of a guard that it has not watched cannot count as a change.
 */
export function readGuard(
  agent: AgentState,
  site: Site,
  stamp: number,
  previous: number,
  isFirstLook: boolean,
): number {
  const { control, binding } = agent;
  const { epoch } = binding.engine;
  const isTrusted = control[site.stamp] === previous || binding.readAt[site.index] === epoch;
  control[site.stamp] = stamp;
  binding.readAt[site.index] = epoch;
  if (!isTrusted || control[site.reads]! & Reads.Outdated)
    evaluate(agent, site, stamp < 0 && (isTrusted || !isFirstLook));
  return control[site.reads]!;
}

/** Calls a guard, and keeps its value and what it read. If `isCompared`, returns whether the value has changed. */
export function evaluate(agent: AgentState, site: Site, isCompared: boolean): boolean {
  const ask = (isCompared ? Ask.Change : 0) | (isFiltering(agent, site) ? Ask.KeepTime : 0);
  const reads = effect(agent, read, site, (agent.int(site.reads) & (Reads.Stale | Reads.Elapsed)) | ask);
  if (reads & Reads.More) leaveRoute(agent);
  agent.control[site.reads] = reads & ~CHANGED;
  noteLateReads(agent, site);
  if (!(reads & CHANGED)) return false;
  if (reads & Reads.Truthy) unmark(agent, markedBranchOf(agent, site));
  return true;
}

/** What a guard's `reads` say of a value. */
export const truthOf = (value: unknown): number =>
  hasThrown(value) ? Reads.Threw : value ? Reads.Truthy : 0;

function read(agent: AgentState, site: Site, ask: number): number {
  const { slots } = agent;
  const { engine, layout } = agent.binding;
  const { tracker } = layout;
  const { plainReads } = engine;
  const before = slots[site.value];
  let value: unknown;
  tracker.agent = agent;
  tracker.site = site;
  tracker.mask = 0;
  const began = agent.flags & Flag.Metered ? performance.now() : 0;
  try {
    value = engine.tap ? callThrough(engine.tap, agent, site, tracker) : call(agent, site, tracker);
    if (typeof value === 'object' && value !== before) refuseAsync(value);
  } catch (error) {
    value = thrown(agent, site, error, ask & Reads.Stale ? undefined : before);
  }
  tracker.site = undefined;
  if (began > 0) agent.more.meter?.(site.place, performance.now() - began);
  const { mask } = tracker;
  const isBlind = mask === 0 || engine.plainReads !== plainReads;
  if (site.spec.source !== Source.Predicate || isBlind || agent.flags & Flag.Polls)
    keepFresh(agent, site, tracker, isBlind);
  tracker.agent = undefined;

  if (site.filter !== NO_SLOT) value = filtered(agent, site, before, value, ask);
  slots[site.value] = value;
  return mask | truthOf(value) | (ask & Ask.Change && !isSame(value, before) ? CHANGED : 0);
}

function filtered(agent: AgentState, site: Site, before: unknown, raw: unknown, ask: number): unknown {
  if (hasThrown(raw)) {
    clearAlarm(agent, site.filter);
    return raw;
  }
  const last = hasThrown(before) ? undefined : before;
  return filter(agent, site, last, raw, (ask & Reads.Elapsed) !== 0, (ask & Ask.KeepTime) !== 0);
}

/** Lets a branch that was passed over be chosen again (S4). */
export function unmark(agent: AgentState, branch: Place | undefined): void {
  if (branch === undefined) return;
  agent.update(branch, Bit.PassedOver, 0);
  agent.update(branch.parent!, 0, Bit.Disturbed);
  if (branch.retry !== NO_SLOT) effect(agent, clearAlarm, branch.retry);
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
