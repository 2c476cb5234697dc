import type { Observable } from 'rxjs';
import type { Values } from '../api/blackboard.js';
import type { GuardProbe, NodeKind, Probe, Readiness, Scope } from '../api/contract.js';
import type { NodeInfo, Outcome, Result } from '../api/events.js';
import type { Context, Node, Phase, Work } from '../api/nodes.js';
import type { TakenEntry } from '../blackboard/queue.js';

// The contract of the built-in nodes: the public one, and what the compiler and a few of them need besides.

export type { TakenEntry };

/** BehaviorTree.CPP's third way to end. To a node that does not declare `skips` it is a success. */
export const SKIPPED = 'skipped';

/** Work that succeeds with the next value of an Observable, and hands that to `take`. A loop around it misses none of a burst. */
export class EventWait {
  constructor(
    readonly source: Observable<unknown>,
    readonly take: (value: unknown) => void,
  ) {}
}

/** How a node ends by itself. */
export type Status = Result | typeof SKIPPED;

/** What entry guards show, or that the node would be skipped. Most nodes treat `SKIPPED` as ready. */
export type Forecast = Readiness | typeof SKIPPED;

/** What a built-in node can read without running anything. */
export interface BuiltInProbe extends Omit<Probe, 'ready'> {
  ready(index: number): Forecast;
}

/** The `n` of a built-in node's derived guard. */
export interface MemoProbe extends GuardProbe {
  /** Calls a function, unless the keys that it read for this agent last time still have the same values. */
  memo<T>(project: (bb: Values) => T, bb: Values): { readonly inputs: Values; readonly value: T };
}

/** The `n` of a built-in node. */
export interface BuiltInScope<B = Values, S = unknown, M = unknown>
  extends BuiltInProbe, Omit<Scope<B, S, M>, 'ready'> {
  /** The keys' values, for use during this call only. */
  readonly values: Readonly<B>;
  /** World time, which `now` is too unless the agent has a clock of its own. */
  readonly worldNow: number;
  /** Whether the node has suspended any child. */
  readonly hasSuspended: boolean;
  childInfo(index: number): NodeInfo;
  finish(status: Status): void;
  clearFailed(index: number): void;
  /** Stops each open child from an index on. */
  haltFrom(first: number): void;
  /** Touches a key, unless no guard has ever read it. */
  touchIfRead(key: string): void;
  /**
   * Keeps watching every guard that the last callback read, and returns true. If a guard is dirty, it returns false.
   */
  keepGuards(): boolean;
  /** Says which child would follow the active one, or -1, so that its start can name the change that decided it. */
  expect(index: number): void;
  /** Wakes the node once its children have started, and have had their turns in this frame. */
  wakeLast(): void;
  /** Takes the oldest item from a queue key. */
  dequeue(key: string): TakenEntry | undefined;
  /** Says that an item has been used up, so that the loops around the node need not wait for a frame (T3). */
  noteInput(): void;
  /** Returns an item to its place in the queue that it came from. */
  requeue(key: string, entry: TakenEntry): void;
}

/**
 * The usual ways in which a node's readiness follows from its children's. Declaring one lets the compiler see
 * that a node is always ready, so that the guards inside it need not be read from outside.
 *
 * - `'all'`: as the first child that would not succeed at once, as in a sequence.
 * - `'any'`: as the first child that is ready, as in a selector.
 * - `'child'`: ready if its child is, but never done at once.
 */
export type ReadinessRule = 'all' | 'any' | 'child';

type Data<B, S, M> = Omit<NodeKind<B, S, M>, 'children' | 'ready' | 'holds' | 'start' | `on${string}`>;

/** All that a node can declare. See `NodeKind` for the calls. */
export interface NodeSpec<B = Values, S = unknown, M = unknown> extends Data<B, S, M> {
  children?: readonly Node<B, S, unknown>[];
  /** The node's work: a hook, or a child's index, for each phase. It takes the place of the calls below. */
  phases?: { [P in Phase]?: ((ctx: Context<B, S, M>) => Work<B, S> | EventWait) | number };
  /** The deadline of each piece of this node's clean-up work. */
  stopTimeout?: number;
  /** A failure of its `stop` subtree is an ordinary ending, and is not reported. */
  stopMayFail?: boolean;
  /** A stop or suspend waits until the children have ended by themselves, or for `stopTimeout`. */
  isUninterruptible?: boolean;
  /** The names of keys that the node was given, for `defineTree` to check. */
  uses?: readonly string[];
  /** The arguments, besides hooks and guards, by which a saved node is recognised, or seen to have changed. */
  params?: readonly unknown[];
  /** Called when the node, running, has come from saved data. */
  restored?: (ctx: Context<B, S, M>) => unknown;
  /** Called each time its agent has settled, whether or not the node is active. Returns whether it has written a key. */
  onSettled?(agent: object, node: object): boolean;
  /** Its name is that of its `call` in a JSON file. In version 1 data it has none. */
  isNamedByCall?: boolean;
  /** Its script may start again after a restore. */
  restartable?: boolean;
  /** Returns the node to mount, given the parent's memory. A snapshot saves the mounted node's current state. */
  mounts?: (parentMemory: unknown, values: Values) => Node<unknown> | undefined;
  /** The key to which the node returns its item or unit. */
  borrows?: string;
  /** Gives the subtree keys of its own, and other names for outer keys, as `scope` does. */
  keys?: { own?: object; map?: Readonly<Record<string, string>>; keep?: boolean };
  /** Its first guard must hold: it is not ready without that, and fails as soon as that turns falsy. */
  conditional?: boolean;
  /** It runs a child only once the last is done, so its children can share their slots. */
  exclusive?: boolean;
  /** It runs children a bounded number of times, so those runs are no sign of a livelock (R7). */
  finite?: boolean;
  /** In a frame, it is woken before any work is called. */
  wakesFirst?: boolean;
  /** It only reads guards and ends at once, so a sequence's entry guards go on past it. */
  isCheck?: boolean;
  /** It can wait for a time, an event or a guard. Default: whether it has `onWake`, or is a leaf with `onChange`. */
  waits?: boolean;
  /** How many leading children `ready` can look at. Default: all. */
  entries?: number;
  /** `onOutcome` is told of a child that was skipped. */
  skips?: boolean;

  ready?: ReadinessRule | ((n: BuiltInProbe) => Forecast);
  holds?: (n: BuiltInProbe) => boolean;
  /** Default: run the first child, or succeed if there is none. With `ready: 'any'`: run the first that is ready, or fail. */
  start?: (n: BuiltInScope<B, S, M>) => void;
  onOutcome?: (n: BuiltInScope<B, S, M>, index: number, status: Status) => Status | void;
  /** This node is about to be cut short while that child still stops. Returns the result that it would have had. */
  onCutShort?: (n: BuiltInScope<B, S, M>, index: number, status: Status) => Status | void;
  onChild?: (n: BuiltInScope<B, S, M>, index: number, end: Outcome | 'suspended') => void;
  onChange?: (n: BuiltInScope<B, S, M>, index: number) => void;
  onWake?: (n: BuiltInScope<B, S, M>) => void;
  onDone?: (n: BuiltInScope<B, S, M>, outcome: Outcome) => void;
}
