import { NO_SLOT } from '../../tree/compiled-node.js';
import type { CompiledNode } from '../../tree/compiled-node.js';
import type { AgentState } from '../agent-state.js';
import { Flag, isUndecided } from '../flags.js';
import { disown, review, watchedBy } from './readings.js';

// A node watches the guards that it read in its latest call. These functions stop it watching the others.

/** The owner bits of what a node reads now. It watches only while it is undecided, and only if it can react. */
export const ownerFor = (agent: AgentState, node: CompiledNode): number =>
  node.watches && isUndecided(agent.flagsOf(node)) ? watchedBy(node) : 0;

/** How many leading children an open node knows not to be ready. */
export const scannedBy = (agent: AgentState, node: CompiledNode): number =>
  node.scannedSlot === NO_SLOT ? 0 : (agent.slots[node.scannedSlot] as number);

export function setScanned(agent: AgentState, node: CompiledNode, count: number): void {
  if (node.scannedSlot !== NO_SLOT) agent.slots[node.scannedSlot] = count;
}

/** Notes that a node may watch entry guards of the child at a position. */
export function noteWatchedChild(agent: AgentState, node: CompiledNode, index: number): void {
  agent.update(
    node,
    0,
    Flag.WatchesChildren | (index > scannedBy(agent, node) ? Flag.WatchesAllChildren : 0),
  );
}

/** A node watches no entry guard of the child at this position, nor of any after it. */
function endOfWatchedChildren(agent: AgentState, node: CompiledNode): number {
  const flags = agent.flagsOf(node);
  if (flags & Flag.WatchesAllChildren) return node.children.length;
  return flags & Flag.WatchesChildren ? Math.min(scannedBy(agent, node) + 1, node.children.length) : 0;
}

/** Stops watching a node's own guards, except those that were read at the tick `since` or later. */
function unwatchOwn(agent: AgentState, node: CompiledNode, since: number): void {
  const { guards } = node;
  for (let index = 0; index < guards.length; index++)
    if (guards[index]!.readAt < since) disown(agent, guards[index]!, watchedBy(node));
}

/** The same for the entry guards of some of its children. */
export function unwatchChildren(
  agent: AgentState,
  node: CompiledNode,
  from: number,
  to: number,
  since: number,
): void {
  const owner = watchedBy(node);
  for (let index = from; index < to; index++) {
    const { entryGuards, entryStart, entryEnd } = node.children[index]!;
    for (let at = entryStart; at < entryEnd; at++)
      if (entryGuards[at]!.readAt < since) disown(agent, entryGuards[at]!, owner);
  }
}

/**
 * Stops watching what a call that began at the tick `since` has not read again, except perhaps the guards of the
 * children that are known not to be ready. `furthestLook` is the last child that the call has asked about, or -1.
 */
export function unwatchUnread(
  agent: AgentState,
  node: CompiledNode,
  since: number,
  keepsScanned: boolean,
  furthestLook: number,
): void {
  if (node.guards.length > 0) unwatchOwn(agent, node, since);
  if (!(agent.flagsOf(node) & (keepsScanned ? Flag.WatchesAllChildren : Flag.WatchesChildren))) return;
  const kept = keepsScanned ? scannedBy(agent, node) : 0;
  unwatchChildren(agent, node, kept, endOfWatchedChildren(agent, node), since);
  setScanned(agent, node, kept);
  agent.update(node, Flag.WatchesAllChildren | (keepsScanned ? 0 : Flag.WatchesChildren), 0);
  if (furthestLook >= 0) noteWatchedChild(agent, node, furthestLook);
}

/** Stops watching every guard, once a node has its result or is stopping or suspending. */
export function unwatchAll(agent: AgentState, node: CompiledNode): void {
  const { guards } = node;
  for (let index = 0; index < guards.length; index++) disown(agent, guards[index]!, watchedBy(node));
  if (agent.flagsOf(node) & (Flag.WatchesChildren | Flag.HasFailedChildren)) unwatchAllChildren(agent, node);
}

function unwatchAllChildren(agent: AgentState, node: CompiledNode): void {
  if (agent.flagsOf(node) & Flag.HasFailedChildren) reviewFailedChildren(agent, node);
  unwatchChildren(agent, node, 0, endOfWatchedChildren(agent, node), agent.tree.tracker.tick + 1);
  agent.update(node, Flag.WatchesChildren | Flag.WatchesAllChildren, 0);
  setScanned(agent, node, 0);
}

/** The guards of failed children keep their readings through a suspension, but are not polled. */
function reviewFailedChildren(agent: AgentState, node: CompiledNode): void {
  for (const child of node.children)
    agent.more.failed!.get(child)?.guards.forEach((guard) => review(agent, guard));
}
