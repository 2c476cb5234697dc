import type { AgentState } from '../runtime/agent-state.js';
import { flagsIfOpen } from '../runtime/children.js';
import { addDirty } from '../runtime/dirty-guards.js';
import { isAtRest } from '../runtime/flags.js';
import { evaluate, peek } from '../runtime/guards/evaluate.js';
import { resubscribeLater, subscribeGuard } from '../runtime/guards/hosted.js';
import { expire } from '../runtime/guards/invalidate.js';
import { isKnownUntracked, isPolled } from '../runtime/guards/polling.js';
import {
  bitsOf,
  findReading,
  guardsInUse,
  isWatched,
  ReadingBits,
  valueOf,
} from '../runtime/guards/readings.js';
import { hasIdentity, hasThrown, isSame } from '../support/values.js';
import { NO_SLOT } from '../tree/compiled-node.js';
import type { CompiledGuard } from '../tree/compiled-guard.js';
import { Source } from '../tree/guard-definition.js';
import { OBJECT_PLACEHOLDER } from './import-guards.js';
import type { AgentImporter } from './import-agent.js';
import { reconcile } from './reconcile.js';

// After a restore or a reload, guards are evaluated again and each active node reconsiders its choice. `isNew` means
// that the tree may have changed. Otherwise the agent must continue exactly as it would have, so only a guard that now
// returns a different value has any effect.

/**
 * Subscribes to the Observable guards of active nodes again. Each keeps its last value until it emits. One that
 * has failed waits for its `retryAfter`, unless the tree `isNew`.
 */
export function subscribeGuards({ agent, match }: AgentImporter, isNew: boolean): void {
  for (const guard of match.streamGuards) {
    const { slot } = guard.streamKey!;
    if (isAtRest(flagsIfOpen(agent, guard.host))) agent.slots[slot] = undefined;
    else if (isNew || !hasThrown(agent.slots[slot])) subscribeGuard(agent, guard);
    else if (!agent.extras?.resubscribeTimers?.has(guard)) resubscribeLater(agent, guard);
  }
}

/** Evaluates the guards again. Unless the tree `isNew`, guards that wait for a poll or a turn keep waiting. */
export function reevaluate(importer: AgentImporter, isNew: boolean): void {
  const { agent } = importer;
  for (const guard of guardsInUse(agent)) {
    const outdated = bitsOf(agent, guard) & ReadingBits.Outdated;
    if (lacksObject(agent, guard)) recoverObject(agent, guard);
    else if (!isWatched(agent, guard)) {
      if (isNew) markExpired(agent, guard);
    } else if (isNew || (outdated ? !agent.extras?.turn?.changes : mayReadNow(agent, guard)))
      expire(agent, guard, false);
  }
  if (isNew) reconcile(importer);
}

/**
 * For a replay or a frozen agent, which must not react yet: reads again each guard whose saved value was an object, and
 * queues the changes that a freeze held up.
 */
export function recoverGuards(agent: AgentState): void {
  const { turn, postponed } = agent.extras ?? {};
  for (const guard of guardsInUse(agent)) {
    if (lacksObject(agent, guard)) recoverObject(agent, guard);
    else if (
      bitsOf(agent, guard) & ReadingBits.Outdated &&
      !turn?.changes &&
      !postponed?.has(guard) &&
      isWatched(agent, guard)
    )
      addDirty(agent, guard);
  }
}

/** Whether a reading has only a placeholder for the object that its guard returned, and would return again. */
function lacksObject(agent: AgentState, guard: CompiledGuard): boolean {
  if (valueOf(agent, guard) !== OBJECT_PLACEHOLDER) return false;
  const bits = bitsOf(agent, guard);
  if (!(bits & ReadingBits.Outdated)) return true;
  // The guards of a suspended selector's failed branches expire with no change to what they read.
  const isKept = (bits & (ReadingBits.Failed | ReadingBits.Written)) === ReadingBits.Failed;
  return isKept && guard.source !== Source.Poll && !isKnownUntracked(agent, guard);
}

/** Evaluates a guard to get its object again, without that counting as a change. */
function recoverObject(agent: AgentState, guard: CompiledGuard): void {
  const slot = findReading(agent, guard);
  evaluate(agent, guard, slot);
  agent.tree.tracker.store = undefined;
  if (hasIdentity(agent.slots[slot + 1])) return;
  agent.slots[slot + 1] = OBJECT_PLACEHOLDER;
  expire(agent, guard, false);
}

/** Evaluating one guard of a failed branch evaluates them all, which would run those that wait for a turn too early. */
function mayReadNow(agent: AgentState, guard: CompiledGuard): boolean {
  if (waitsForPoll(agent, guard)) return false;
  if (!agent.extras?.turn?.changes || !(bitsOf(agent, guard) & ReadingBits.Failed)) return true;
  const before = valueOf(agent, guard);
  return !isSame(peek(agent, guard, before), before);
}

function waitsForPoll(agent: AgentState, guard: CompiledGuard): boolean {
  return (
    isPolled(agent, guard) || (guard.definition.every > 0 && agent.extras?.recheckTimers?.has(guard) === true)
  );
}

function markExpired(agent: AgentState, guard: CompiledGuard): void {
  const slot = findReading(agent, guard);
  if (slot !== NO_SLOT) agent.slots[slot] = (agent.slots[slot] as number) | ReadingBits.Expired;
}
