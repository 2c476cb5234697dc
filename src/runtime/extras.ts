import type { Subscription } from 'rxjs';
import type { Cause, CleanUp } from '../api/events.js';
import type { Evaluation } from '../api/world.js';
import type { Cell } from '../blackboard/cell.js';
import type { CompiledGuard } from '../tree/compiled-guard.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import type { CompiledTree } from '../tree/compiled-tree.js';
import type { Key } from '../blackboard/keys.js';
import type { Fifo } from '../support/fifo.js';
import type { SmallMap } from '../support/small-map.js';
import type { Step } from './agent-state.js';
import type { AgentTime } from './agent-time.js';
import type { Listeners } from './listeners.js';
import type { RestartLog } from './restart-log.js';
import type { AgentTimer } from './timers.js';
import type { Turn } from './turns.js';

/** A branch that ran and failed, and is skipped until one of its guards changes (S4). */
export interface FailedBranch {
  /** The guards that are watched for it. */
  readonly guards: CompiledGuard[];
  retryTimer: AgentTimer | undefined;
  /** Set while reading those guards: whether one has a new truthy value, and whether a first read counts as new. */
  hasNewValue: boolean;
  countsFirstReads: boolean;
}

/** What was thrown, by a node's own work or guard or by one below it. */
export interface NodeError {
  readonly error: unknown;
  readonly isOwn: boolean;
}

/** The state of an agent that has run out of restarts (R7). */
export interface Throttle {
  /** How many frames in a row the agent has run out of restarts, and whether it has in this frame. */
  frames: number;
  ranOut: boolean;
  /** The nodes that wait to start, each with its cause. */
  readonly waiting: Map<CompiledNode, Cause | undefined>;
  readonly timer: AgentTimer;
}

/** A move to another tree that waits for the removed nodes to stop. */
export interface PendingReload {
  readonly target: CompiledTree;
  /** Whether a root that replaces the old one is to wait for `resume()`. */
  holdsRoot: boolean;
  /** Called each time the agent has settled. Returns whether it has given the agent more to do. */
  proceed(): boolean;
  /** A removed node is done. Returns true if its parent is not to be told, but to wait for what takes its place. */
  leavesGap(node: CompiledNode): boolean;
}

/** A node's `kept` value. */
interface Kept {
  readonly value: unknown;
  readonly isTime: boolean;
}

/** A hook's work in flight. See work/task.ts. */
export interface Work {
  readonly owner: CompiledNode;
}

/** Is told how many ms of real time a node's hook or guard has taken. */
export type Meter = (node: CompiledNode, ms: number) => void;

/** What few agents need, kept apart so that the others stay small. */
export class Extras {
  // What every start and stop looks for comes first, so that it lies close together in memory.
  turn: Turn | undefined = undefined;
  listeners: Listeners | undefined = undefined;
  /** Why each node that is slow to stop or suspend is doing so. */
  causes: SmallMap<CompiledNode, Cause> | undefined = undefined;
  /** The error by which each node fails, until it is done. */
  errors: Map<CompiledNode, NodeError> | undefined = undefined;
  /** The reason for which each node fails, until it is done. */
  messages: Map<CompiledNode, string> | undefined = undefined;
  /** What went wrong with a node's stop, until its `done` event says so. */
  cleanUps: Map<CompiledNode, CleanUp> | undefined = undefined;
  /** For each node whose child is slow to leave: which child is to follow, and the change that last altered that. */
  successors: SmallMap<CompiledNode, { child: number; cause?: Cause }> | undefined = undefined;
  /** Where a node's queue item came from, if its key has been moved since. `null`: it is not to be given back. */
  origins: Map<CompiledNode, Cell | null> | undefined = undefined;

  evaluation: Evaluation = 'events';
  commands: Fifo<Step> | undefined = undefined;
  /** Called once the root is done. */
  onDone: (() => void)[] | undefined = undefined;
  /** Called when its state has been replaced by a reload or a rollback. */
  onMoved: Set<() => void> | undefined = undefined;
  failed: Map<CompiledNode, FailedBranch> | undefined = undefined;

  /** The node whose async hook wrote last, and the guards whose changes wait for such a hook to end (R3). */
  asyncWriter: CompiledNode | undefined = undefined;
  postponed: Map<CompiledGuard, { writer: CompiledNode; keys: readonly Key[] }> | undefined = undefined;

  /** The slots of the readings that found their homes taken, and those that are free for the next. */
  overflow: Map<CompiledGuard, number> | undefined = undefined;
  freeOverflow: number[] | undefined = undefined;
  /** The keys that a guard read beyond those that have a bit. */
  otherKeys: Map<CompiledGuard, ReadonlySet<Key>> | undefined = undefined;
  /** The guards that may no longer need their polling or their overflow slots, once the agent has settled. */
  toReview: CompiledGuard[] | undefined = undefined;
  /** The guards that are read again each frame, and the timer that does it. */
  polled: Set<CompiledGuard> | undefined = undefined;
  pollTimer: AgentTimer | undefined = undefined;
  /** The clock's moment in which they were last read, and the tracker's tick at which this visit began. */
  polledIn = 0;
  visitAt = 0;
  /** The predicates that have shown that they read more than keys. They are polled whenever they are watched. */
  untracked: Set<CompiledGuard> | undefined = undefined;
  /** The guards that are read again at a certain time. */
  recheckTimers: Map<CompiledGuard, AgentTimer> | undefined = undefined;
  debounceTimers: Map<CompiledGuard, AgentTimer | 'elapsed'> | undefined = undefined;
  streams: Map<CompiledGuard, Subscription> | undefined = undefined;
  /** For the Observable guards that have failed: when each is subscribed again. */
  resubscribeTimers: Map<CompiledGuard, AgentTimer> | undefined = undefined;

  /** By `waitFor` node: the events of a burst that it has yet to take. */
  backlogs: Map<CompiledNode, Fifo<{ value: unknown; isOutside: boolean }>> | undefined = undefined;

  /** The cooldowns and counts of the nodes that it has mounted. */
  keptByName: Map<string, Kept> | undefined = undefined;
  keptByNode: WeakMap<object, Kept> | undefined = undefined;

  time: AgentTime | undefined = undefined;
  /** By claim: its place in the line, or the unit that it has reserved. See claims/. */
  tickets: Map<CompiledNode, object> | undefined = undefined;
  restartLog: RestartLog | undefined = undefined;
  throttle: Throttle | undefined = undefined;
  meter: Meter | undefined = undefined;
  reload: PendingReload | undefined = undefined;
}
