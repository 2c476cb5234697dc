import { Changes } from '../runtime/changes.js';
import { flagsIfOpen } from '../runtime/children.js';
import { isAtRest, isLive, isUndecided, NodeState, stateOf } from '../runtime/flags.js';
import { addDebounce } from '../runtime/guards/debounce.js';
import { store, trackKeys } from '../runtime/guards/evaluate.js';
import { failedOf } from '../runtime/guards/failed-branches.js';
import { addRecheck, setPolled } from '../runtime/guards/polling.js';
import {
  childToward,
  findOrAddReading,
  ReadingBits,
  watchedBy,
  watchedFor,
} from '../runtime/guards/readings.js';
import { noteWatchedChild } from '../runtime/guards/watching.js';
import { hasThrown, isRecord, Thrown } from '../support/values.js';
import { isWithin } from '../tree/compiled-node.js';
import type { CompiledGuard } from '../tree/compiled-guard.js';
import type { LiveAgent } from '../world/agent.js';
import type { GuardRecord, When } from './records.js';
import type { TableReader } from './table-reader.js';
import type { TreeMatch } from './tree-match.js';
import { readError } from './value-pool.js';

/** An agent that is being filled from a record. */
export interface Target {
  readonly agent: LiveAgent;
  readonly match: TreeMatch;
  readonly reader: TableReader;
}

/** Stands in for an object that a guard returned, until the guard is evaluated again. */
export const OBJECT_PLACEHOLDER = Object.freeze({});

/** Restores a guard's saved reading, its watcher and its timers. */
export function loadGuard(target: Target, saved: GuardRecord): void {
  const { agent, match, reader } = target;
  const guard = match.node(saved.node)?.guards[saved.guard ?? 0];
  if (guard === undefined) return;
  const { outdated, polled, recheck, debounce } = saved;
  const slot = findOrAddReading(agent, guard);
  const value = valueOf(target, guard, saved.value);
  trackKeys(agent, guard, match.keysAt(saved.reads), value);
  store(agent, guard, slot, value);
  const owner = ownerOf(target, guard, saved);
  const staleness = outdated === 'written' ? ReadingBits.Written : outdated ? ReadingBits.Expired : 0;
  agent.slots[slot] = (agent.slots[slot] as number) | owner | staleness;

  if (polled) setPolled(agent, guard, true);
  if (recheck) reader.schedule(agent, addRecheck(agent, guard), recheck);
  if (guard.isDebounced && debounce && fitsHost(agent, guard, debounce))
    reader.schedule(agent, addDebounce(agent, guard), debounce);
  if (guard.isDebounced && outdated === 'elapsed')
    (agent.more.debounceTimers ??= new Map()).set(guard, 'elapsed');
  const turn = agent.extras?.turn;
  if (outdated && turn && (owner !== 0 || guard.isDebounced))
    (turn.changes ??= new Changes()).guards.add(guard);
}

function valueOf(
  { agent, reader }: Target,
  { streamKey }: CompiledGuard,
  value: GuardRecord['value'],
): unknown {
  if (!isRecord(value)) return reader.value(value);
  if (!('thrown' in value)) return OBJECT_PLACEHOLDER;
  // The guard and its stream key must hold the same error object, or the next evaluation would count as a change.
  const fed = streamKey && agent.slots[streamKey.slot];
  return hasThrown(fed) ? fed : new Thrown(readError(value));
}

/** The owner bits of a guard's reading, or 0 if the saved owner cannot watch this guard in the current tree. */
function ownerOf(
  { agent, match }: Target,
  guard: CompiledGuard,
  { watcher, failedBranch }: GuardRecord,
): number {
  const index = failedBranch ?? watcher;
  const node = index === undefined ? undefined : match.node(index);
  if (node === undefined || !isWithin(guard.node, node)) return 0;
  if (failedBranch !== undefined) {
    const failed = node.parent && flagsIfOpen(agent, node.parent) !== 0 ? failedOf(agent, node) : undefined;
    return failed?.guards.push(guard) ? watchedFor(node) : 0;
  }
  if (!node.watches || node.depth < guard.outermostWatcher || !isUndecided(flagsIfOpen(agent, node)))
    return 0;
  if (node !== guard.node) noteWatchedChild(agent, node, childToward(node, guard));
  return watchedBy(node);
}

/** Whether a saved debounce timer still applies. In a changed tree, the guard's host may be in another state. */
function fitsHost(agent: LiveAgent, { host }: CompiledGuard, when: When): boolean {
  const flags = flagsIfOpen(agent, host);
  return !isAtRest(flags) && (when[0] === 'paused' ? !isLive(flags) : stateOf(flags) !== NodeState.Suspended);
}

/** Restores the keys written since the agent's last turn, which become the cause of any change in the next turn. */
export function loadWritten({ agent, match }: Target, written: readonly number[]): void {
  const { tree } = match;
  const turn = agent.more.turn!;
  // A turn's changes are never empty. Any guard will do, since one that is up to date is skipped.
  if (!turn.changes && written.length > 0 && tree.guards[0])
    (turn.changes = new Changes()).guards.add(tree.guards[0]);
  for (const key of match.keysAt(written)) turn.changes?.addKey(key);
}
