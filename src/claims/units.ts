import type { Values } from '../api/blackboard.js';
import type { Key } from '../blackboard/keys.js';
import type { TakenEntry } from '../blackboard/queue.js';
import type { AgentState } from '../runtime/agent-state.js';
import { flagsIfOpen, someOpen } from '../runtime/children.js';
import { Flag, isAtRest, isLeaving, NodeState, stateOf } from '../runtime/flags.js';
import { expire } from '../runtime/guards/invalidate.js';
import { bitsOf, isWatched, ownerOf, ReadingBits, valueOf } from '../runtime/guards/readings.js';
import { returnItem } from '../runtime/items.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import type { KeyTracker } from '../tree/key-tracker.js';
import { freeIn, WaitQueue } from './wait-queue.js';
import { addTicket, dropTicket, keyOf, ticketOf } from './tickets.js';

// Takes, reserves and gives back the unit of one claim. The unit that a claim holds is in its memory slot.

/** Ranks the items of a list. */
export type Score = (item: unknown, bb: Values) => number;

/** The unit that a claim holds. */
export function heldBy(agent: AgentState, node: CompiledNode): TakenEntry | undefined {
  return isAtRest(flagsIfOpen(agent, node))
    ? undefined
    : (agent.slots[node.memorySlot] as TakenEntry | undefined);
}

/** The position of the best item, or -1 if none will do. */
function bestOf(value: unknown, bb: Values, score: Score | undefined): number {
  if (score === undefined || !Array.isArray(value)) return 0;
  let [best, bar] = [-1, 0];
  value.forEach((item, at) => {
    const own = score(item, bb);
    if (own > bar) [best, bar] = [at, own];
  });
  return best;
}

const hasUnit = (agent: AgentState, node: CompiledNode): boolean =>
  (heldBy(agent, node) ?? ticketOf(agent, node)?.reserved) !== undefined;

/** How many units of a key the claims around a node would take before it gets its own. */
function neededAround(agent: AgentState, node: CompiledNode, key: Key): number {
  let count = 0;
  for (let outer = node.parent; outer; outer = outer.parent)
    if (outer.spec.onSettled && keyOf(outer) === key && !hasUnit(agent, outer)) count++;
  return count;
}

/** The guard of a claim. It follows the key only while a unit is free for it and it holds none. */
export function isAvailable(tracker: KeyTracker, bb: Values, score: Score | undefined): boolean {
  const agent = tracker.store as AgentState;
  const { node } = tracker.guard!;
  const key = keyOf(node);
  tracker.note(tracker.guard!, key);
  if (hasUnit(agent, node)) return true;
  const cell = agent.promote(key);
  const free = freeIn(key, cell.content) - neededAround(agent, node, key);
  if (
    free < 1 ||
    !WaitQueue.of(cell).admits(agent, node, free) ||
    (score && bestOf(cell.value, bb, score) < 0)
  )
    return false;
  agent.follow(key);
  return true;
}

/** Takes the unit that was reserved, or else the best that is free. */
export function take(
  agent: AgentState,
  node: CompiledNode,
  bb: Values,
  score?: Score,
): TakenEntry | undefined {
  const ticket = ticketOf(agent, node);
  const reserved = ticket?.reserved;
  if (ticket) dropTicket(Object.assign(ticket, { reserved: undefined }));
  if (reserved) return reserved;
  const key = keyOf(node);
  const content = agent.content(key);
  if (freeIn(key, content) < 1) return undefined;
  if (typeof content !== 'number') {
    const best = score ? bestOf(agent.read(key), bb, score) : 0;
    return best < 0 ? undefined : agent.alterQueue(key, ['take', best], true);
  }
  agent.write(key, content - 1, true);
  return { item: undefined, time: 0, rank: 0 };
}

/** Gives back the unit that a claim holds. Returns whether there was one. */
export function release(agent: AgentState, node: CompiledNode): boolean {
  const held = agent.slots[node.memorySlot] as TakenEntry | undefined;
  if (held === undefined) return false;
  agent.slots[node.memorySlot] = undefined;
  returnItem(agent, node, node.spec.borrows!, held);
  agent.extras?.origins?.delete(node);
  expire(agent, node.guards[0]!, false);
  return true;
}

/**
 * Once an agent has settled: a claim waits in the line while its guard is watched and false. It reserves a unit while
 * its guard is true and the watcher waits for another branch to leave. Returns whether it has changed the key.
 */
export function updateTicket(
  agent: AgentState,
  node: CompiledNode,
  score: Score | undefined,
  releasesOnSuspend: boolean,
): boolean {
  const guard = node.guards[0]!;
  if (releasesOnSuspend && stateOf(flagsIfOpen(agent, node)) === NodeState.Suspended && release(agent, node))
    return true;
  const ticket = ticketOf(agent, node);
  const isWanted = isWatched(agent, guard) && heldBy(agent, node) === undefined;
  if (!isWanted && ticket === undefined) return false;
  const isWaiting = isWanted && valueOf(agent, guard) === false;
  const isNext = isWanted && valueOf(agent, guard) === true && isHandingOver(agent, node);

  if (ticket) {
    const isHere = ticket.line.cell === agent.cellOf(keyOf(node));
    if (isHere && (ticket.reserved ? isNext : isWaiting && ticket.turn >= 0)) return false;
    if (dropTicket(ticket) || !isHere) return (expire(agent, guard, false), true);
  }
  if (isWaiting) {
    const joined = addTicket(agent, node);
    joined.line.join(joined);
    if (score === undefined) joined.line.offer();
  }
  return isNext && reserve(agent, node, score);
}

function isHandingOver(agent: AgentState, { guards: [guard] }: CompiledNode): boolean {
  const bits = bitsOf(agent, guard!);
  return (
    (bits & ReadingBits.Watched) !== 0 &&
    someOpen(agent, ownerOf(guard!, bits), (flags) => isLeaving(flags) || (flags & Flag.Decided) !== 0)
  );
}

function reserve(agent: AgentState, node: CompiledNode, score: Score | undefined): boolean {
  const { tracker } = agent.tree;
  const reserved = take(agent, node, tracker.lend(agent, node), score);
  tracker.endCall();
  if (reserved) addTicket(agent, node).reserved = reserved;
  return reserved !== undefined;
}
