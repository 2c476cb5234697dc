import { Flag } from './agent-state.js';
import type { AgentState } from './agent-state.js';
import type { Step } from './routes/step.js';
import type { Place } from './tree/place.js';
import { Bit, nodeStateOf, Stage, stageOf } from './word.js';
import type { NodeState } from './word.js';

// What users see of a node: the stage that it last emitted and, after `done`, its outcome. The laws forget a node
// that is done, so that agents with different pasts can be in one situation. This is each agent's own.

const STATE = Bit.Stage | Bit.Ending;
/** The width of one node's state, and how many fit a small integer in every JavaScript engine. */
export const SHOWN_BITS = 5;
/** See `SHOWN_BITS`. */
export const SHOWN_PER_SLOT = 6;

/** A list of changes is a slot, the bits to keep of it and the bits to set, by turns. This one is empty. */
export const NOTHING_SHOWN: readonly number[] = [];

/** The public part of a word. */
export const shownIn = (word: number): number => word & (stageOf(word) === Stage.Done ? STATE : Bit.Stage);

/** Changes what users see of a node. */
export function show(agent: AgentState, place: Place, state: number): void {
  const kept = ~(STATE << place.shownShift);
  change(agent, place.shown, kept, state << place.shownShift);
  agent.gate.scout?.shown.push(place.shown, kept, state << place.shownShift);
}

/** The list that changes each slot once, to the same end. */
export function condensed(changes: readonly number[]): readonly number[] {
  if (changes.length === 0) return NOTHING_SHOWN;
  const positions = new Map<number, number>();
  const list: number[] = [];
  for (let from = 0; from < changes.length; from += 3) {
    const slot = changes[from]!;
    const kept = changes[from + 1]!;
    if (!positions.has(slot)) positions.set(slot, list.push(slot, -1, 0) - 3);
    const to = positions.get(slot)!;
    list[to + 1]! &= kept;
    list[to + 2] = (list[to + 2]! & kept) | changes[from + 2]!;
  }
  // An array that has grown has room to spare.
  return list.slice();
}

/** Makes a list of changes. */
export function applyShown(agent: AgentState, changes: readonly number[]): void {
  for (let at = 0; at < changes.length; at += 3)
    change(agent, changes[at]!, changes[at + 1]!, changes[at + 2]!);
}

function change({ slots }: AgentState, slot: number, kept: number, set: number): void {
  slots[slot] = ((slots[slot] as number) & kept) | set;
}

function catchUp(agent: AgentState, step: Step | undefined): void {
  if (step === undefined || step === agent.gate.shownStep) return;
  catchUp(agent, step.previous);
  applyShown(agent, step.shown);
  agent.gate.shownStep = step;
}

function shownOf(agent: AgentState, place: Place): number {
  // An agent that follows a route makes its changes only at the end, unless somebody looks.
  if (agent.flags & Flag.OnRoute) catchUp(agent, agent.gate.step);
  return ((agent.slots[place.shown] as number) >> place.shownShift) & STATE;
}

/** A node's state, as users see it. */
export const stateOf = (agent: AgentState, place: Place): NodeState => nodeStateOf(shownOf(agent, place));

/** A settled node's word, with the way in which it last ended if it is at rest. */
export function wordWithPast(agent: AgentState, place: Place): number {
  const word = agent.word(place);
  if (stageOf(word) !== Stage.None) return word;
  const past = shownOf(agent, place);
  const { outcome = 'stopped' } = nodeStateOf(past);
  return word | past | (outcome === 'stopped' ? 0 : Bit.Decided);
}
