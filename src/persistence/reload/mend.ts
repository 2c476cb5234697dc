import {
  Bit,
  decide,
  Ending,
  finish,
  isAtRest,
  isLive,
  isStarting,
  isUndecided,
  NO_SLOT,
  notifyChange,
  proceed,
  queue,
  Stage,
  stageOf,
  taskOf,
  widen,
  wordWithPast,
} from '../../internal.js';
import type { AgentState, Place } from '../../internal.js';
import type { SavedAgent } from '../format/schema.js';
import { reconsiders } from '../snapshot/match.js';
import type { Match } from '../snapshot/match.js';
import type { Reader } from '../snapshot/reader.js';

// After a tree has changed, the nodes that live on may be waiting for children that are gone, or lack
// children that are new. What each does about that follows from how its kind declares that it runs them.

/** A child that was open, and that the tree no longer has. */
interface Gap {
  readonly index: number;
  readonly isHeld: boolean;
}

/** Makes the state of an agent whole under its changed tree, and has its nodes read their guards again. */
export function mend(agent: AgentState, saved: SavedAgent, reader: Reader): void {
  const match = reader.match(saved.tree);
  const { places, root } = match.layout;
  const gaps = new Map<Place, Gap[]>();
  const ranOut: Place[] = [];
  for (let at = 0; at < saved.nodes.length; at += 2) {
    const index = saved.nodes[at]!;
    const word = reader.word(saved.nodes[at + 1]!);
    if (!(word & Bit.Open)) continue;
    if (word & Bit.Decided && hasBecomeLast(match, index)) ranOut.push(match.place(index)!.parent!);
    if (match.place(index)) continue;
    if (index === 0) return replaceRoot(agent, root, word);
    const parent = match.place(match.parentOf(index));
    if (parent) gaps.set(parent, [...(gaps.get(parent) ?? []), { index, isHeld: isSetAside(word) }]);
  }

  const active = places.filter((place) => !isAtRest(agent.word(place)));
  const wasDecided = new Set(active.filter((place) => agent.word(place) & Bit.Decided));
  for (const place of ranOut.reverse()) if (isWaiting(agent.word(place))) runOut(agent, place);
  // Children first, so that a result which follows from the change reaches a parent that is still whole.
  for (const place of [...active].reverse()) fill(agent, place, gaps.get(place) ?? [], match);
  for (const place of [...active].reverse()) {
    // One that was decided already goes on waiting for the child that decided it.
    if (wasDecided.has(place) && isLive(agent.word(place)) && hasActiveChild(agent, place)) continue;
    moveOn(agent, place, gaps.has(place));
  }
  for (const place of active) {
    if (place.hasPhases || !isUndecided(agent.word(place))) continue;
    for (const child of place.children) {
      if (agent.word(child) & Bit.PassedOver) agent.gate.scope.probePassedOver(agent, child);
    }
    if (mayChangeItsMind(agent, place)) notifyChange(agent, place);
    else agent.update(place, 0, Bit.Disturbed);
  }
}

const isLeaving = (word: number): boolean =>
  stageOf(word) === Stage.Stopping || stageOf(word) === Stage.Suspending;

function mayChangeItsMind(agent: AgentState, place: Place): boolean {
  // One that has yielded chooses afresh in the next frame anyway.
  if (!hasActiveChild(agent, place)) return !(reconsiders(place) && hasWake(agent, place));
  // So does one whose child is on its way out, once that has gone.
  if (reconsiders(place) && place.children.some((child) => isLeaving(agent.word(child)))) return false;
  // One that only hands its child an item would take the call for a resume, and write that item again.
  return (
    place.kind.chooses === true || (place.sites.length > 0 && place.description.definition.entries !== 0)
  );
}

function replaceRoot(agent: AgentState, root: Place, word: number): void {
  const stage = stageOf(word);
  const isEnding = stage === Stage.Stopping || word & Bit.StopAsked;
  if (isEnding && !(word & Bit.GoAsked)) return;
  const isSuspended =
    word & Bit.Held || stage === Stage.Suspended || (stage === Stage.Suspending && !(word & Bit.GoAsked));
  if (isSuspended) agent.update(root, 0, Bit.Open | Bit.Postponed);
  else queue(agent, root);
}

/** Has a child start: now, or when its parent resumes. */
function open(agent: AgentState, child: Place): void {
  if (isLive(agent.word(child.parent!))) return queue(agent, child);
  widen(agent, child);
  agent.update(child, 0, Bit.Open | Bit.Postponed);
}

const isOpen = (agent: AgentState, place: Place): boolean => (agent.word(place) & Bit.Open) !== 0;

const isWaiting = (word: number): boolean => !(word & Bit.Decided) && stageOf(word) !== Stage.Stopping;

/** Whether a saved node, whose parent runs its children in turn, had later siblings and now has none. */
function hasBecomeLast(match: Match, index: number): boolean {
  const place = match.place(index);
  if (place?.parent?.description.definition.order !== 'inTurn') return false;
  return place === place.parent.children.at(-1) && match.children[match.parentOf(index)]!.at(-1) !== index;
}

/** Decides a node that runs its children in turn, and has none left. */
function runOut(agent: AgentState, place: Place): void {
  decide(agent, place, place.kind.chooses ? Ending.Failure : Ending.Success);
}

/** Opens the children that take the place of those that are gone, or decides the node if none is left. */
function fill(agent: AgentState, place: Place, gaps: readonly Gap[], match: Match): void {
  const word = agent.word(place);
  if (!isWaiting(word) || place.hasPhases) return;
  const { order } = place.description.definition;
  if (order === 'together') return recount(agent, place);
  for (const { index, isHeld } of gaps) {
    const siblings = match.children[match.parentOf(index)]!;
    const ordinal = siblings.indexOf(index);
    if (order === 'inTurn') {
      const before = siblings.slice(0, ordinal).findLast((sibling) => match.place(sibling));
      const next = place.children[before === undefined ? 0 : match.place(before)!.ordinal + 1];
      if (next) open(agent, next);
      else runOut(agent, place);
    } else if (!reconsiders(place)) {
      if (!isHeld) open(agent, place.children[ordinal]!);
    } else if (!hasActiveChild(agent, place)) {
      // Any will do: the node withdraws a child that has not begun, and chooses afresh.
      const any = place.children.find((child) => !isOpen(agent, child));
      if (any) open(agent, any);
    }
  }
}

/** A held child that is still suspending, or is parked, is active yet: its parent waits to hear from it. */
const isSetAside = (word: number): boolean =>
  (word & (Bit.Held | Bit.Parked)) === Bit.Held && (stageOf(word) === Stage.Suspended || isAtRest(word));

function hasActiveChild(agent: AgentState, place: Place): boolean {
  return place.children.some((child) => isOpen(agent, child) && !isSetAside(agent.word(child)));
}

/** A node that runs all its children at once weighs their results again, and starts the new ones. */
function recount(agent: AgentState, place: Place): void {
  if (place.memory !== NO_SLOT) agent.slots[place.memory] = place.kind.memory!();
  if (place.cursor !== NO_SLOT) agent.control[place.cursor] = place.kind.cursor!;
  for (const child of place.children) {
    const word = wordWithPast(agent, child);
    if (!(word & Bit.Decided) || word & (Bit.Postponed | Bit.Queued)) continue;
    const ending = place.driver.conclude(agent, place, child, word & Bit.Ending, false);
    if (ending !== Ending.None) return decide(agent, place, ending);
  }
  for (const child of place.children)
    if (!(wordWithPast(agent, child) & (Bit.Open | Bit.Decided))) open(agent, child);
  if (place.children.length === 0) decide(agent, place, Ending.Success);
}

/** Moves a node on that has nothing left to wait for. */
function moveOn(agent: AgentState, place: Place, hadGap: boolean): void {
  const word = agent.word(place);
  if (isLeaving(word)) {
    if (hadGap) proceed(agent, place);
  } else if (!isLive(word)) {
    return;
  } else if (word & Bit.Decided) {
    finish(agent, place, Ending.Stopped);
  } else if (place.hasPhases) {
    movePhaseOn(agent, place, word);
  } else if (
    !hasActiveChild(agent, place) &&
    !hasWake(agent, place) &&
    (!place.kind.onChange || (place.children.length === 0 && reconsiders(place)))
  ) {
    // Its new definition does not wait for what the old one did.
    place.driver.start(agent, place);
  }
}

const hasWake = (agent: AgentState, place: Place): boolean =>
  place.wake !== NO_SLOT && agent.slots[place.wake] !== undefined;

function movePhaseOn(agent: AgentState, place: Place, word: number): void {
  if (taskOf(agent, place) || hasActiveChild(agent, place)) return;
  if (!isStarting(word)) return queue(agent, place);
  const subtree = place.subtree(word & Bit.Initialized ? 'resume' : 'init');
  if (subtree) queue(agent, subtree);
  else place.driver.childEnded(agent, place, place, Ending.Success);
}
