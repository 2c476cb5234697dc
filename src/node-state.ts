import type { Outcome, State } from './api/events.js';
import { outcomeOf, Stage, stageOf, STATES } from './kernel/word.js';

/** Where a node is in its lifecycle, and how it ended if it is done. */
export interface NodeState {
  readonly state: State;
  readonly outcome?: Outcome;
}

/** A node's word in public terms, for the entries that show or store it. */
export function nodeStateOf(word: number): NodeState {
  const stage = stageOf(word);
  return { state: STATES[stage]!, outcome: stage === Stage.Done ? outcomeOf(word) : undefined };
}
