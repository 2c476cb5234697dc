import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';
import type { Subscription } from 'rxjs';
import type { Cause, CleanUp } from '../api/events.js';
import type { Evaluation } from '../api/world.js';
import { Board } from '../blackboard/board.js';
import type { Cell } from '../blackboard/cell.js';
import type { Key } from '../blackboard/keys.js';
import { Store } from '../blackboard/store.js';
import type { Fifo } from '../support/fifo.js';
import type { CompiledGuard, CompiledNode } from '../tree/compiled-node.js';
import type { CompiledTree } from '../tree/compiled-tree.js';
import type { Changes } from './changes.js';
import type { Engine } from './engine.js';
import type { AgentHandle, WorkResult } from './interceptor.js';
import type { Listeners } from './listeners.js';
import type { RestartLog } from './restart-log.js';
import type { AgentTimer } from './timers.js';
import type { Turn } from './turns.js';

/** Facts about an agent that the hot paths check before they look any further. They follow the `StoreFlag`s. */
export const enum AgentFlag {
  /** It is being settled, or waits in the engine's queue. */
  Queued = 1 << 3,
  HasCommands = 1 << 4,
  /** Somebody may want its events during this visit. While nobody does, no event or cause is made. */
  Observed = 1 << 5,
  /** It is served only at its turn (R5). */
  Periodic = 1 << 6,
  /** It has, or may need, timers that poll guards or bring its turn. */
  Polls = 1 << 7,
  /** Some guard's reading is not in its home. */
  HasOverflow = 1 << 8,
  /** Some node has been slow to stop after its result was decided (L7). */
  HadSlowStop = 1 << 9,
  Metered = 1 << 10,
  Reloading = 1 << 11,
  /** It has restarted nodes so often that each restart is logged (R7). */
  LogsRestarts = 1 << 12,
  /** An async hook has written during this visit. */
  AsyncWrite = 1 << 13,
  /** Its polled guards are to be read again before any node starts (R2). */
  StalePolls = 1 << 14,
  /** A slow stop has ended during this visit. */
  EndedSlowStop = 1 << 15,
  /** It has run out of restarts in this frame or the last (R7). */
  Throttled = 1 << 16,
  /** It has none left now, so its nodes wait to start. */
  OutOfRestarts = 1 << 17,
  /** A Promise or an Observable has ended since a loop last went round (T3). */
  Awaited = 1 << 18,
  /** Events have come in a burst, and wait for the next round of a loop (T3). */
  HasBacklog = 1 << 19,
  /** Its root has been done during this visit. */
  HasEnded = 1 << 20,
  /** It was given no id, and so leaves the world's list when it has finished. */
  Unnamed = 1 << 21,
  Unlisted = 1 << 22,
  /** `destroy` has been called, so its id is free. */
  Destroying = 1 << 23,
  /** This visit is for the result of its own work, which is no input from outside (R7). */
  OwnResult = 1 << 24,
}

/** Something for an agent to do once the running hook or observer has returned (R3). */
export type Step = (agent: AgentState) => void;

/** A branch that ran and failed, and is skipped until one of its guards changes (S4). */
export interface FailedBranch {
  /** The guards that are watched for it. */
  readonly guards: CompiledGuard[];
  retryTimer: AgentTimer | undefined;
  /** While those are being read: whether one has a new truthy value, and whether one read for the first time can. */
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
  /** In how many frames in a row that has happened, and whether it has in this one. */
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

/** A hook's work in flight. See work/task.ts. */
interface Work {
  readonly node: CompiledNode;
}

/** Is told how many ms of real time a node's hook or guard has taken. */
export type Meter = (node: CompiledNode, ms: number) => void;

/** What few agents need, kept apart so that the others stay small. */
class Extras {
  evaluation: Evaluation = 'events';
  commands: Fifo<Step> | undefined = undefined;
  listeners: Listeners | undefined = undefined;
  /** Called once the root is done. */
  onDone: (() => void)[] | undefined = undefined;
  /** Why each node that is slow to stop or suspend is doing so. */
  causes: Map<CompiledNode, Cause> | undefined = undefined;
  /** The error by which each node fails, until it is done. */
  errors: Map<CompiledNode, NodeError> | undefined = undefined;
  /** What went wrong with a node's stop, until its `done` event says so. */
  cleanUps: Map<CompiledNode, CleanUp> | undefined = undefined;
  /** For each node whose child is slow to leave: which child is to follow, and the change that last altered that. */
  successors: Map<CompiledNode, { child: number; cause?: Cause }> | undefined = undefined;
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
  /** Where a node's queue item came from, if its key has been moved since. `null`: it is not to be given back. */
  origins: Map<CompiledNode, Cell | null> | undefined = undefined;

  turn: Turn | undefined = undefined;
  restartLog: RestartLog | undefined = undefined;
  throttle: Throttle | undefined = undefined;
  meter: Meter | undefined = undefined;
  reload: PendingReload | undefined = undefined;
}

/** An agent as data. Its slots hold its keys' values, the state of its open nodes and its guards' readings. */
export abstract class AgentState extends Store implements AgentHandle {
  readonly blackboard: Board;
  /** The outermost of the guards that it has yet to react to. */
  dirty: CompiledGuard | undefined = undefined;
  /** The rest of them, and the written keys, if there are any to note. */
  changes: Changes | undefined = undefined;
  extras: Extras | undefined = undefined;
  /** Where the last outcome of each of its nodes is kept. */
  outcomeOffset: number;
  outcomePage: Uint8Array;
  /** How often its nodes have run a child again, and since which of the clock's impulses and moments (R7). */
  restarts = 0;
  restartImpulse = 0;
  restartMoment = 0;
  generator: RandomGenerator | undefined = undefined;

  constructor(
    readonly engine: Engine,
    public tree: CompiledTree,
    serial: number,
    public self: unknown,
  ) {
    super(tree.freshSlots(), serial);
    this.blackboard = new Board(this, tree.space);
    this.outcomeOffset = engine.outcomePages.allocate(tree.nodes.length);
    this.outcomePage = engine.outcomePages.page;
  }

  abstract get id(): string;

  // What comes in from the clock and from work in flight.
  abstract onTimer(timer: AgentTimer): void;
  abstract onFrame(work: Work): void;
  abstract onResult(work: Work, result: WorkResult): void;
  /** Its root is done, and nothing has started it again. */
  abstract onFinished(): void;

  get isListed(): boolean {
    return !(this.flags & AgentFlag.Unlisted);
  }

  get isDestroyed(): boolean {
    return this.closed || (this.flags & AgentFlag.Destroying) !== 0;
  }

  get label(): string {
    return `agent "${this.id}"`;
  }

  get keys(): readonly Key[] {
    return this.tree.keys;
  }

  /** Its extras, made if need be. */
  get more(): Extras {
    return (this.extras ??= new Extras());
  }

  keyById(id: string): Key | undefined {
    return this.tree.keyById(id);
  }

  /** The flags of the root, or of a node that is known to be open. See `flagsOfChild` and `flagsIfOpen`. */
  flagsOf(node: CompiledNode): number {
    return this.slots[node.flagsSlot] as number;
  }

  setFlags(node: CompiledNode, flags: number): void {
    this.slots[node.flagsSlot] = flags;
  }

  /** Clears some of an open node's flags, and then sets some. */
  update(node: CompiledNode, clear: number, set: number): void {
    this.setFlags(node, (this.flagsOf(node) & ~clear) | set);
  }

  /** Moves to another tree, with its default values and with nothing started. */
  switchTo(tree: CompiledTree): void {
    this.tree = tree;
    this.slots = tree.freshSlots();
    this.blackboard.space = tree.space;
    this.outcomeOffset = this.engine.outcomePages.allocate(tree.nodes.length);
    this.outcomePage = this.engine.outcomePages.page;
  }

  /** Has the engine serve it, once the running hook or observer has returned. */
  enqueue(): void {
    if (this.flags & AgentFlag.Queued) return;
    this.flags |= AgentFlag.Queued;
    this.engine.enqueue(this);
  }

  reportError(error: unknown, where: string, node?: CompiledNode): void {
    this.engine.report(error, `${where} of ${this.label}`, this.id, node?.info.path);
  }
}
