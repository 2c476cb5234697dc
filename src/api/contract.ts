import type { Blackboard, QueueEntry } from './blackboard.js';
import type { NodeInfo, Outcome, Result, State, SUCCESS } from './events.js';
import type { Duration, Guard, GuardTimes, Hook, Named, Node, Phase, Preempt } from './nodes.js';

/** What entry guards show (S2): `false`, it would fail at once; `SUCCESS`, succeed at once; `true`, run. */
export type Readiness = boolean | typeof SUCCESS;

/** What a `derive` guard can read, besides the blackboard. It is read again when either changes. */
export interface GuardProbe {
  /** The node's `kept` value. */
  readonly kept: unknown;
  /** The length of a queue key. */
  queueSize(key: string): number;
  /** Whether world time has reached `time`. */
  reached(time: number): boolean;
}

/** A guard of a node: a user's, with or without filters, or one that the node derives from its own state. */
export type NodeGuard<B, S> =
  | Guard<B, S>
  | ({ guard: Guard<B, S> } & GuardTimes)
  | { derive: (bb: Readonly<B>, n: GuardProbe) => unknown };

/** What an effect may tell its node: little enough that many agents give the same answers. A number is an index, or -1. */
export type Answer = void | boolean | Result | number;

/** The values of a node's guards. */
export interface Readings {
  /** What a guard gave when it was last read; `undefined` if it threw. */
  reading(index: number): unknown;
}

/** What belongs to one agent alone. A `pure` node reaches it through `effect`. */
export interface Surroundings<B, S, M> extends Readings {
  /** Plain data, made at the start of each activation. */
  memory: M;
  /** Plain data that outlives activations. The node must declare it. */
  kept: unknown;
  readonly blackboard: Blackboard<B>;
  /** The keys' values, for use during this call only. */
  readonly values: Readonly<B>;
  readonly self: S;
  readonly now: number;
  /** The next number of the agent's seeded stream. */
  random(): number;
  /** Takes the oldest item from a queue key. */
  dequeue(key: string): QueueEntry | undefined;
  /** Returns an item to the front of a queue key. */
  requeue(key: string, entry: QueueEntry): void;
  /** Works a duration out. */
  duration(duration: Duration<B, S>, attempt?: number): number;
  /** Asks for `onWake`, in place of any earlier request. `undefined` only withdraws that. */
  wake(after: number | 'frame' | undefined): void;
}

/** What a node can read without running anything. Children and guards are named by index. */
export interface Probe {
  /** A guard's value; `undefined` if it throws. A node watches the guards that it read in its latest call. */
  watch(index: number): unknown;
  /** Watches a guard likewise, but tells only whether it is truthy, which a `pure` node may go by. */
  test(index: number): boolean;
  /** Calls `work` for each agent, even where a `pure` node's own calls are skipped, and returns its answer. */
  effect<R extends Answer>(work: (outside: Readings) => R): R;
  /** Reads, and so watches, a child's entry guards. An active child is ready; a passed-over one is not. */
  ready(index: number): Readiness;
  /** The readiness of the first child that is ready, or `false`. */
  anyReady(): Readiness;
  /** Whether a guard read in this call threw, or a child's failure came from an error (R6). */
  readonly errored: boolean;
}

/** What a node can see and note while it weighs a child's outcome. */
export interface Inspection<B, S, M> extends Probe, Surroundings<B, S, M> {
  effect<R extends Answer>(work: (outside: Surroundings<B, S, M>) => R): R;
  /** A child's index, or the like, which a `pure` node may use freely. The node must declare it. */
  cursor: number;
  /** The first child that has been run and is neither done nor held, or -1. */
  readonly active: number;
  /** Whether any child is held. */
  readonly holding: boolean;
  /** Whether the node is waiting for `onWake`. */
  readonly isWaking: boolean;
  /** Whether this node has suspended a child, which now waits to be run again. */
  isHeld(index: number): boolean;
  /** Whether a child has been run but has not begun yet, so that it can be withdrawn unseen. */
  isPending(index: number): boolean;
  /** Whether a child is on its way out: its outcome is decided, or it is stopping or suspending. */
  isLeaving(index: number): boolean;
  childInfo(index: number): NodeInfo;
  childState(index: number): State;
  /** Makes a child not ready until one of its entry guards changes to a new truthy value (S4). */
  passOver(index: number): void;
  /** Whether a child is out of choices for that reason. */
  isPassedOver(index: number): boolean;
  /** Undoes `passOver`. */
  readmit(index: number): void;
}

/** What a node can do. Its requests take effect when its call returns. */
export interface Scope<B, S, M> extends Inspection<B, S, M> {
  /** Starts a child, or resumes a held one (or stops it, if its guards no longer hold: S5). */
  run(index: number): void;
  /** Ends or suspends a child. `onChild` says when it has. */
  halt(index: number, how?: Preempt): void;
  /** Ends this node. The kernel stops its children. */
  finish(result: Result): void;
  /** Before another round of an endless loop: if T3 calls for a pause, asks for `onWake` and returns true. */
  yields(): boolean;
  /** Whether every guard that the node watches is as it was at its last `run` or `halt`. */
  readonly isUndisturbed: boolean;
  /**
   * Goes on watching what the previous call read, but for the entry guards of the children from `from` and before
   * `to`. A wide node then need not read all its children again. Its first use in a call comes before any reading.
   */
  keepWatching(from: number, to: number): void;
}

/**
 * What is special to a kind of node. The kernel calls it only while it is active, parks calls during a
 * suspension and drops them during a stop, so no node holds stop or suspend logic.
 */
export interface NodeKind<B, S = unknown, M = undefined> extends Named {
  kind: string;
  children?: readonly Node<B, S>[];
  guards?: readonly NodeGuard<B, S>[];
  memory?: () => M;
  /** For a memory that holds world times: gives it with those `ms` later, when the agent moves to another world. */
  shiftMemory?(memory: M, ms: number): M;
  /** Declares `n.cursor`, and gives its value at the start of each activation. A node has this or `memory`. */
  cursor?: number;
  /**
   * The node's calls go only by what `n` tells them, and change nothing but through `n`. The kernel may then
   * skip them for an agent that meets the same answers as an earlier one, and repeat only their effects.
   */
  pure?: boolean;
  /** The names of keys that the node was given, for `defineTree` to check. */
  uses?: readonly string[];
  /** Declares `n.kept`. Nodes of one agent that give the same `tag` share it. `isTime` says that it is a world time, to be shifted when the agent moves to another world. */
  kept?: { initial: unknown; tag?: string; isTime?: boolean };
  /**
   * Gives the subtree keys of its own, which return to these defaults when this node is done (unless
   * `keep`), and other names for outer keys (`map`, from inner name to outer).
   */
  keys?: { own?: object; map?: Readonly<Record<string, string>>; keep?: boolean };

  /** The node's work: a hook, or a child's index, for each phase. It takes the place of the calls below. */
  phases?: { [P in Phase]?: Hook<B, S, M> | number };
  /** The deadline of each piece of this node's clean-up work. */
  stopTimeout?: number;
  /** A stop or suspend waits until the children have ended by themselves, or for `stopTimeout`. */
  shields?: boolean;

  /** S2. It must change nothing. Without it the node is always ready. */
  ready?: (n: Probe) => Readiness;
  /** How many leading children `ready` can look at. Default: all. */
  entries?: number;
  /** The node only reads guards and ends at once, so a sequence's entry guards go on past it. */
  isCheck?: boolean;
  /** Whether a suspended node may go on (S5). It must change nothing. */
  holds?: (n: Probe) => boolean;
  /** The node looks at its children's readiness again and again, so their guards stay subscribed (R2). */
  chooses?: boolean;
  /** The node runs its children from first to last, or all at once. A reload that changes them goes by this. */
  order?: 'inTurn' | 'together';
  /** The node uses `yields`. */
  loops?: boolean;
  /** The node runs children a bounded number of times, so those runs are no sign of a livelock (R7). */
  finite?: boolean;

  /** Default: run the first child. */
  start?: (n: Scope<B, S, M>) => void;
  /**
   * A child's result is decided, though it may take long to stop. Return this node's own if it follows
   * from that (L7). With neither this nor `onChild`, a node ends as its child does.
   */
  onOutcome?: (n: Inspection<B, S, M>, index: number, result: Result) => Result | void;
  /** This node is about to be cut short while that child still stops. Return the result that it would have had. */
  onCutShort?: (n: Inspection<B, S, M>, index: number, result: Result) => Result | void;
  /** A child is done, or suspended at this node's request, and `onOutcome` has not ended this node. */
  onChild?: (n: Scope<B, S, M>, index: number, end: Outcome | 'suspended') => void;
  /** A watched guard has changed, or the node is resuming. `index` is the child whose entry guard it is, or -1. */
  onChange?: (n: Scope<B, S, M>, index: number) => void;
  /** The time or frame asked for with `wake` has come. */
  onWake?: (n: Scope<B, S, M>) => void;
  /** The node is about to emit `done`, however it ended. */
  onDone?: (n: Inspection<B, S, M>, outcome: Outcome) => void;
}
