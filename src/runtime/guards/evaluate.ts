import type { Key } from '../../blackboard/keys.js';
import { withRealItems } from '../../blackboard/queue.js';
import { messageOf } from '../../support/checks.js';
import { isStream, isThenable } from '../../support/streams.js';
import type { CompiledGuard } from '../../tree/compiled-guard.js';
import { Source } from '../../tree/guard-definition.js';
import { KeyBits } from '../../tree/key-tracker.js';
import type { KeyTracker } from '../../tree/key-tracker.js';
import { AgentFlag } from '../agent-flags.js';
import type { AgentState } from '../agent-state.js';
import { hasThrown, Thrown } from '../../support/values.js';
import type { GuardResult } from '../interceptor.js';
import { debounce } from './debounce.js';
import { isKnownUntracked, isPolled, scheduleReread } from './polling.js';
import { findOrAddReading, keysRead, ReadingBits, review } from './readings.js';

/**
 * A guard's value. `owner` is the owner bits of the node that will watch it, or 0 for none. The cached reading is
 * used if that owner has watched it all along, or if no user code has run since it was made.
 */
export function readGuard(agent: AgentState, guard: CompiledGuard, owner: number): unknown {
  const { tracker } = agent.tree;
  const slot = findOrAddReading(agent, guard);
  const bits = agent.slots[slot] as number;
  const previous = bits & ReadingBits.Owner;
  // A watched reading was valid when it was last read. An unwatched one was valid only when it was last evaluated.
  const knownAt = previous === 0 ? guard.evaluatedAt : guard.readAt;
  const isTrusted = (previous === owner && owner !== 0) || knownAt >= tracker.userCodeAt;
  agent.slots[slot] = bits - previous + owner;
  guard.readAt = tracker.tick;
  if (owner === 0 && previous !== 0) review(agent, guard);
  return isTrusted && !(bits & ReadingBits.Outdated) ? agent.slots[slot + 1] : evaluate(agent, guard, slot);
}

/** Whether a guard's value lets a node run. */
export const isTrue = (value: unknown): boolean => value === true || (Boolean(value) && !hasThrown(value));

/** Calls a guard, updates the reading in a slot, and returns its value. */
export function evaluate(agent: AgentState, guard: CompiledGuard, slot: number): unknown {
  const { engine, slots } = agent;
  const { tracker } = agent.tree;
  const { untrackedReads } = engine;
  tracker.store = agent;
  tracker.guard = guard;
  tracker.bits = 0;
  guard.evaluatedAt = tracker.tick;
  const isWrapped = engine.interceptor !== undefined || agent.flags & AgentFlag.Metered;
  const value = isWrapped ? callWrapped(agent, guard, slot) : call(agent, guard, tracker);
  tracker.guard = undefined;
  const { bits } = tracker;
  const isUntracked = bits === 0 || engine.untrackedReads !== untrackedReads;
  const needsCare = isUntracked || !guard.isPlain || agent.flags & AgentFlag.Polls || bits & KeyBits.Others;
  if (needsCare || typeof value === 'object' || tracker.until !== undefined)
    return storeSlowPath(agent, guard, slot, value, isUntracked);
  slots[slot] = ((slots[slot] as number) & ReadingBits.Owner) | guard.tag | (bits << ReadingBits.KeyShift);
  return (slots[slot + 1] = value);
}

/** For a guard that is polled or debounced, or whose value is an object or an error. */
function storeSlowPath(
  agent: AgentState,
  guard: CompiledGuard,
  slot: number,
  raw: unknown,
  isUntracked: boolean,
) {
  const { tracker } = agent.tree;
  const before = agent.slots[slot + 1];
  let value = typeof raw === 'object' && raw !== before ? checkObject(raw) : raw;
  scheduleReread(agent, guard, isUntracked, tracker.until);
  tracker.until = undefined;
  if (hasThrown(value)) value = reportOnce(agent, guard, slot, value);
  if (guard.isDebounced) value = debounce(agent, guard, before, value);
  store(agent, guard, slot, value);
  return value;
}

/** What a guard says now. Its reading stays as it is. */
export function peek(agent: AgentState, guard: CompiledGuard, before: unknown): unknown {
  const { tracker } = agent.tree;
  tracker.store = agent;
  tracker.guard = guard;
  const value = call(agent, guard, tracker);
  tracker.store = tracker.guard = tracker.otherKeys = tracker.until = undefined;
  return typeof value === 'object' && value !== before ? checkObject(value) : value;
}

/** Makes a reading of a value and of the keys that the tracker has noted. */
export function store(agent: AgentState, guard: CompiledGuard, slot: number, value: unknown): void {
  const { slots } = agent;
  const { tracker } = agent.tree;
  const kept = guard.isDebounced || hasThrown(value) ? ReadingBits.Kept : 0;
  slots[slot] =
    ((slots[slot] as number) & ReadingBits.Owner) | guard.tag | kept | (tracker.bits << ReadingBits.KeyShift);
  slots[slot + 1] = value;
  if (tracker.otherKeys === undefined) return;
  (agent.more.otherKeys ??= new Map()).set(guard, tracker.otherKeys);
  tracker.otherKeys = undefined;
}

/** Has the tracker note some keys, as if a guard had just read them and no others, and had returned `value`. */
export function trackKeys(
  agent: AgentState,
  guard: CompiledGuard,
  keys: readonly Key[],
  value: unknown,
): void {
  const { tracker } = agent.tree;
  // A claim that waits is offered a unit in its turn, and does not follow its key.
  const follows = value !== false || !guard.definition.isExternal;
  tracker.bits = 0;
  tracker.otherKeys = undefined;
  for (const key of keys) {
    tracker.note(guard, key);
    if (follows) agent.follow(key);
  }
}

function call(agent: AgentState, guard: CompiledGuard, tracker: KeyTracker): unknown {
  const { read } = guard;
  const view = guard.view ?? (guard.view = tracker.viewOf(guard.node));
  try {
    if (guard.source === Source.Predicate) return read(view);
    if (guard.source === Source.Stream) return tracker.read(guard.streamKey!);
    return read(view, guard.source === Source.Poll ? agent.self : tracker);
  } catch (error) {
    return new Thrown(error);
  }
}

function checkObject(value: unknown): unknown {
  if (Array.isArray(value)) return withRealItems(value);
  try {
    const isPromise = isThenable(value);
    if (!isPromise && !isStream(value)) return value;
    if (isPromise) value.then(undefined, () => {});
    throw new TypeError(
      `A guard returned ${isPromise ? 'a Promise' : 'an Observable'}, which is always truthy. ` +
        'Pass an Observable as the guard itself or as { observe }, or write the result to a key.',
    );
  } catch (error) {
    return new Thrown(error);
  }
}

function callWrapped(agent: AgentState, guard: CompiledGuard, slot: number): unknown {
  const began = agent.flags & AgentFlag.Metered ? performance.now() : 0;
  const value = agent.engine.interceptor
    ? intercept(agent, guard, slot)
    : call(agent, guard, agent.tree.tracker);
  if (began > 0) agent.more.meter?.(guard.node, performance.now() - began);
  return value;
}

function intercept(agent: AgentState, guard: CompiledGuard, slot: number): unknown {
  const { engine } = agent;
  const recalled = engine.isReplay ? recall(agent, guard, slot) : undefined;
  if (recalled !== undefined) return recalled.value;
  const { tracker } = agent.tree;
  const { untrackedReads } = engine;
  const isWritten = ((agent.slots[slot] as number) & ReadingBits.Written) !== 0;
  const before = agent.slots[slot + 1];
  const raw = call(agent, guard, tracker);
  const value = typeof raw === 'object' && raw !== before ? checkObject(raw) : raw;
  const isUntracked =
    tracker.bits === 0 ||
    engine.untrackedReads !== untrackedReads ||
    isKnownUntracked(agent, guard) ||
    (tracker.until !== undefined && guard.source !== Source.Derive);
  const isExplained = !isUntracked && guard.source !== Source.Poll && (isWritten || value === before);
  if (!isExplained || guard.definition.isExternal || engine.interceptor?.wantsEveryResult(guard)) {
    const result = { value, keys: trackedKeys(guard, tracker), isUntracked };
    engine.interceptor?.guard(agent, guard, result, before, isWritten);
  }
  return value;
}

function trackedKeys({ keys }: CompiledGuard, { bits, otherKeys }: KeyTracker): Key[] {
  return bits === 0 ? [] : [...keys.filter((_, at) => bits & (1 << at)), ...(otherKeys ?? [])];
}

/** Takes a guard's result from the recording, if that has it. */
function recall(agent: AgentState, guard: CompiledGuard, slot: number): GuardResult | undefined {
  const { engine, slots } = agent;
  const keys = keysRead(agent, guard, slots[slot] as number);
  // The only derived keys that a guard is noted to read are polled ones.
  const isUntracked = isPolled(agent, guard) || keys.some((key) => key.derive);
  const last = { value: slots[slot + 1], keys, isUntracked };
  const result = engine.interceptor!.recall(agent, guard, last);
  if (result !== undefined) trackKeys(agent, guard, result.keys, result.value);
  if (result?.isUntracked) engine.untrackedReads++;
  return result;
}

/** Reports an error, unless the guard has only been read again and has thrown the same one (R6). */
function reportOnce(agent: AgentState, guard: CompiledGuard, slot: number, thrown: Thrown): Thrown {
  // An Observable's error was reported as it came.
  if (guard.streamKey !== undefined && agent.read(guard.streamKey) === thrown) return thrown;
  const before = (agent.slots[slot] as number) & ReadingBits.Written ? undefined : agent.slots[slot + 1];
  if (hasThrown(before) && messageOf(before.error) === messageOf(thrown.error)) return before;
  agent.reportError(thrown.error, `the guard of ${guard.node.info.path}`, guard.node);
  return thrown;
}
