import type { Outcome, State } from '../api/events.js';

// All that the kernel knows of one node of one agent is a single small integer: its word.

/** A lifecycle state, as stored in the low bits of a word. */
export const enum Stage {
  None,
  Done,
  Initializing,
  Resuming,
  Running,
  Suspending,
  Suspended,
  Stopping,
}

/** An outcome, as stored in a word. */
export const enum Ending {
  None = 0,
  Success = 1 << 3,
  Failure = 2 << 3,
  Stopped = 3 << 3,
}

/** The fields and flags of a word. */
export const enum Bit {
  Stage = 7,
  Ending = 3 << 3,
  /** The stage that a stopping or suspending node left. */
  From = 7 << 5,
  FromShift = 5,
  /** The outcome is a success or failure that the parent knows of, and nothing can change it (L7). */
  Decided = 1 << 8,
  /** A failure of this node comes from an error, so `invert` must not turn it into success (R6). */
  Errored = 1 << 9,
  /** The parent has run this node, and has not yet been told that it is done. */
  Open = 1 << 10,
  /** It waits in the engine's list of starts: to start, to resume, or to begin its `run` work. */
  Queued = 1 << 11,
  /** It was queued to start when its parent was suspended. */
  Postponed = 1 << 12,
  /** It is suspended at its parent's own request, not along with it. */
  Held = 1 << 13,
  /** It ended while its parent was suspending; the parent hears of that on resume (L8). */
  Parked = 1 << 14,
  /** A stop waits for the suspend work to end (L6). */
  StopAsked = 1 << 15,
  /** A resume, or the root's next start, waits for the clean-up work to end (L6). */
  GoAsked = 1 << 16,
  /** It ran and failed, and its entry guards have not changed since (S4). */
  PassedOver = 1 << 17,
  /** Some child may be passed over. */
  HasMarks = 1 << 18,
  /** A watched guard has changed since this node last ran a child. */
  Disturbed = 1 << 19,
  /** The kernel is going through the children, so one that ends must not move this node on yet. */
  Busy = 1 << 20,
  /** Its own clean-up work for this stop or suspension has begun. */
  Cleaning = 1 << 21,
  /** Its `init` has begun and its `stop` has not (L5). */
  OwesStop = 1 << 22,
  /** Its `init` has finished. */
  Initialized = 1 << 23,
  /** Its `run` work has begun, so another call is a resumed one. */
  Ran = 1 << 24,
  /** It may have work in flight. */
  Working = 1 << 25,
  /** The cause of its stop or suspension has been kept. */
  HasCause = 1 << 26,
}

/** The public names of the stages, in their order. */
export const STATES: readonly State[] = [
  'none',
  'done',
  'initializing',
  'resuming',
  'running',
  'suspending',
  'suspended',
  'stopping',
];

/** The stage in a word. */
export const stageOf = (word: number): Stage => word & Bit.Stage;

/** Whether a node has no activation just now. */
export const isAtRest = (word: number): boolean => stageOf(word) <= Stage.Done;

/** Whether a node is initializing or resuming. */
export const isStarting = (word: number): boolean => (word & (Bit.Stage - 1)) === Stage.Initializing;

/** Whether a node is initializing, resuming or running. */
export const isLive = (word: number): boolean => isStarting(word) || stageOf(word) === Stage.Running;

/** Whether a node is live and has yet to learn its outcome: only then is its kind asked anything. */
export const isUndecided = (word: number): boolean => isLive(word) && (word & Bit.Decided) === 0;

/** Whether a node is suspended at its parent's request, and waits to be run again. */
export const isHeld = (word: number): boolean =>
  (word & (Bit.Held | Bit.Stage)) === (Bit.Held | Stage.Suspended);

/** The public name of the outcome in a word, if it has one. */
export function outcomeOf(word: number): Outcome | undefined {
  const ending = word & Bit.Ending;
  if (ending === Ending.None) return undefined;
  return ending === Ending.Success ? 'success' : ending === Ending.Failure ? 'failure' : 'stopped';
}

/** Where a node is in its lifecycle, and how it ended if it is done. */
export interface NodeState {
  readonly state: State;
  readonly outcome?: Outcome;
}

/** A node's word in public terms. */
export function nodeStateOf(word: number): NodeState {
  const stage = stageOf(word);
  return { state: STATES[stage]!, outcome: stage === Stage.Done ? outcomeOf(word) : undefined };
}
