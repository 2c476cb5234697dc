import type { Blackboard } from './blackboard.js';
import type { Outcome, Result, SUCCESS } from './events.js';
import type { Duration, Guard, GuardTimes, Node, NodeOptions, Preempt } from './nodes.js';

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

/**
 * How a child stands. `'pending'`: it has been run but has not begun, so it can be withdrawn unseen.
 * `'leaving'`: its outcome is decided, or it is stopping or suspending. `'suspended'`: it waits to be run again.
 */
export type ChildStatus = 'idle' | 'pending' | 'active' | 'leaving' | 'suspended';

/** What a node can read without running anything. It watches the guards that it read in its latest call. */
export interface Probe {
  /** The value of one of its guards; `undefined` if that throws. */
  watch(index: number): unknown;
  /** Reads a child's entry guards. An active child is ready; one that is marked as failed is not. */
  ready(index: number): Readiness;
  /** The first child that is ready, or -1. It looks only at those before `end`, if that is given. */
  firstReady(end?: number): number;
  /** Whether a guard read in this call threw, or a child's failure came from an error (R6). */
  readonly errored: boolean;
}

/** What a node can see and note while it weighs a child's outcome. */
export interface Inspection<B, S, M> extends Probe {
  /** Plain data, made at the start of each activation. */
  memory: M;
  /** Plain data that outlives activations. The node must declare it. */
  kept: unknown;
  readonly blackboard: Blackboard<B>;
  readonly self: S;
  readonly now: number;
  /** The first child that has been run and is neither done nor suspended, or -1. */
  readonly active: number;
  /** Whether the node is waiting for `onWake`. */
  readonly isWaking: boolean;
  status(index: number): ChildStatus;
  /** Makes a child not ready until one of its entry guards changes to a new truthy value (S4). */
  markFailed(index: number): void;
  /** The next number of the agent's seeded stream. */
  random(): number;
  /** Works a duration out. */
  duration(duration: Duration<B, S>, attempt?: number): number;
  /** Asks for `onWake`, in place of any earlier request. `undefined` only withdraws that. */
  wake(after: number | 'frame' | undefined): void;
}

/** What a node can do. Its requests take effect when its call returns. */
export interface Scope<B, S, M> extends Inspection<B, S, M> {
  /** Starts a child, or resumes a suspended one (or stops that, if its guards no longer hold: S5). */
  run(index: number): void;
  /** Ends or suspends a child. `onChild` says when it has. */
  halt(index: number, how?: Preempt): void;
  /** Ends this node. The runtime stops its children. */
  finish(result: Result): void;
  /** Before another round of an endless loop: if T3 calls for a pause, asks for `onWake` and returns true. */
  yields(): boolean;
}

/**
 * What is special to a kind of node. The runtime calls it only while it is active, holds calls back during a
 * suspension and drops them during a stop, so no node needs stop or suspend logic.
 */
export interface NodeKind<B, S = unknown, M = undefined> extends NodeOptions {
  kind: string;
  children?: readonly Node<B, S>[];
  guards?: readonly NodeGuard<B, S>[];
  memory?: () => M;
  /** For a memory that holds world times: gives it with those `ms` later, when the agent moves to another world. */
  shiftMemory?(memory: M, ms: number): M;
  /** Declares `n.kept`. Nodes of one agent that give the same `tag` share it. `isTime` says that it is a world time, to be shifted when the agent moves to another world. */
  kept?: { initial: unknown; tag?: string; isTime?: boolean };
  /** The node looks at its children's readiness again and again, so their guards stay subscribed (R2). */
  chooses?: boolean;
  /** The node runs its children from first to last, or all at once. A reload that changes them goes by this. */
  order?: 'inTurn' | 'together';

  /** S2. It must change nothing. Without it the node is always ready. */
  ready?: (n: Probe) => Readiness;
  /** Whether a suspended node may go on (S5). It must change nothing. */
  holds?: (n: Probe) => boolean;
  /** Default: run the first child. */
  start?: (n: Scope<B, S, M>) => void;
  /**
   * A child's result is decided, though it may take long to stop. Return this node's own if it follows
   * from that (L7). With neither this nor `onChild`, a node ends as its child does.
   */
  onOutcome?: (n: Inspection<B, S, M>, index: number, result: Result) => Result | void;
  /** A child is done, or suspended at this node's request, and `onOutcome` has not ended this node. */
  onChild?: (n: Scope<B, S, M>, index: number, end: Outcome | 'suspended') => void;
  /** A watched guard has changed, or the node is resuming. `index` is the child whose entry guard it is, or -1. */
  onChange?: (n: Scope<B, S, M>, index: number) => void;
  /** The time or frame asked for with `wake` has come. */
  onWake?: (n: Scope<B, S, M>) => void;
  /** The node is about to emit `done`, however it ended. */
  onDone?: (n: Inspection<B, S, M>, outcome: Outcome) => void;
}
