import { Subject } from 'rxjs';
import type { PushOptions } from '../api/blackboard.js';
import type { Cause, WorldError } from '../api/events.js';
import type { Preempt } from '../api/nodes.js';
import { BoardRegistry } from '../blackboard/board-registry.js';
import type { Cell } from '../blackboard/cell.js';
import type { Store } from '../blackboard/store.js';
import type { Job, Receiver, StoreEngine } from '../blackboard/store-engine.js';
import { messageOf } from '../support/checks.js';
import { Fifo } from '../support/fifo.js';
import type { MicrotaskWait } from '../support/microtasks.js';
import { IterableWeakMap } from '../support/iterable-weak-map.js';
import { LargeSubjects } from '../support/subjects.js';
import { Clock } from '../time/clock.js';
import type { RealTime } from '../time/real-time.js';
import { WorldScheduler } from '../time/scheduler.js';
import type { SchedulerHost } from '../time/scheduler.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import type { CompiledGuard } from '../tree/compiled-guard.js';
import type { NodeDefinition } from '../tree/definition.js';
import type { Changes } from './changes.js';
import type { AgentHandle, HookCall, Interceptor, Tracer } from './interceptor.js';
import { Listeners } from './listeners.js';
import type { Mount } from './mount.js';
import { OutcomePages } from './outcome-pages.js';
import { StartQueue } from './start-queue.js';

/** A node's request to halt a child. */
export interface Halt {
  readonly child: CompiledNode;
  readonly how: Preempt;
  readonly cause: Cause | undefined;
  /** The child that is to follow, or -1. */
  readonly successor: number;
}

/**
 * What the agents of one world share, and its run-to-completion queue (R3). Whatever comes in while the engine
 * is busy waits here, and the outermost call serves it all before it returns.
 */
export abstract class Engine implements StoreEngine, SchedulerHost {
  readonly clock = new Clock();
  readonly scheduler: WorldScheduler = new WorldScheduler(this);
  realTime: RealTime | undefined = undefined;
  readonly boards = new BoardRegistry();
  readonly subjects = new LargeSubjects();
  readonly outcomePages = new OutcomePages();

  readonly listeners = new Listeners();
  readonly errors = new Subject<WorldError>();
  /** The same errors, for a debugger. Subscribing here does not stop errors from going to the console. */
  readonly errorCopies = new Subject<WorldError>();
  /** The mistakes that have been reported, which each agent would repeat. See `isFirstReport`. */
  readonly reported = new WeakMap<CompiledNode, Set<string>>();
  /** For each guard in which the audit has found a change that no write announced: in how many agents. */
  readonly audited = new IterableWeakMap<CompiledGuard, number>();
  /** The agents whose reaction to an async hook's write is postponed. */
  microtasks: MicrotaskWait<AgentHandle> | undefined = undefined;
  interceptor: Interceptor | undefined = undefined;
  tracer: Tracer | undefined = undefined;
  /** In a replay, the engine serves an agent only when the recording says so, and subscribes to nothing. */
  isReplay = false;
  /** While the world is frozen: the calls that wait until it is unfrozen. */
  held: (() => void)[] | undefined = undefined;
  period = 0;
  /** Set by an incremental saver. */
  changeLog: { note(subject: Store | Cell): void; reset(cause: string): void } | undefined = undefined;
  /** Running totals. */
  switches = 0;
  errorCount = 0;
  untrackedReads = 0;
  selection: StoreEngine['selection'] = undefined;

  isBusy = false;
  /** The agent that is being settled, and what its nodes have asked for. */
  current: AgentHandle | undefined = undefined;
  halts = new Fifo<Halt>();
  starts = new StartQueue();
  /** While a mounted agent is settled within another's visit: the agent whose visit that is. */
  outermost: AgentHandle | undefined = undefined;
  readonly spareQueues: Pick<Engine, 'halts' | 'starts'>[] = [];
  /** Makes the agent that runs a node for a hook of another. It belongs to a higher layer. */
  mount!: (work: HookCall, node: NodeDefinition) => Mount;
  /** A mounted agent that has just ended, and can be reused by the same node of the same outer agent. */
  spareMount: Mount | undefined = undefined;
  /** A pool of empty `Changes`, to avoid allocating one for each write. */
  readonly spareChanges: Changes[] = [];

  private readonly jobs = new Fifo<Job>();
  /** Alternating receivers and values. */
  private readonly outbox: unknown[] = [];
  private needsFlush = false;
  private afterwards: (() => void)[] | undefined = undefined;

  constructor(
    public seed: number,
    readonly stopTimeout: number,
  ) {}

  get now(): number {
    // Outside a call into the world, each read of a real-time clock gets the host's current time.
    if (!this.isBusy && this.realTime) this.clock.beginMoment();
    return this.clock.now;
  }

  /** Whether nothing waits to be served or delivered. */
  get isDrained(): boolean {
    return this.jobs.isEmpty && !this.needsFlush;
  }

  abstract send(id: string, key: string, item: unknown, options?: PushOptions): boolean;

  /** Has an interceptor stand in for the outside world. */
  replayWith(interceptor: Interceptor): void {
    this.interceptor = interceptor;
    this.isReplay = this.needsFlush = true;
  }

  noteChange(subject: Store | Cell): void {
    this.changeLog?.note(subject);
    subject.notedIn = this.period;
  }

  enter(): boolean {
    if (this.isBusy) return false;
    this.isBusy = true;
    this.clock.beginMoment();
    return true;
  }

  leave(): void {
    try {
      this.drain();
      if (this.afterwards !== undefined) this.runAfterwards(this.afterwards);
      if (this.interceptor !== undefined) {
        this.interceptor.settled();
        // It may have reported an error.
        this.drain();
      }
    } finally {
      this.isBusy = false;
      this.spareMount = undefined;
    }
    this.realTime?.rearm();
  }

  batch(call: () => void): void {
    const outermost = this.enter();
    try {
      call();
    } finally {
      if (outermost) this.leave();
    }
  }

  /** Calls `step` as soon as the world is settled: now, or as the outermost call ends. */
  whenSettled(step: () => void): void {
    this.batch(() => (this.afterwards ??= []).push(step));
  }

  enqueue(job: Job): void {
    if (!this.isReplay) this.jobs.add(job);
  }

  /** Settles each waiting agent in turn, so that one is done before the next reacts (R4). */
  drain(): void {
    this.flush();
    while (!this.jobs.isEmpty) this.jobs.take().serve();
  }

  notify<T>(receiver: Receiver<T>, value: T): void {
    this.outbox.push(receiver, value);
    this.needsFlush = true;
  }

  /** Delivers what has been held back for observers. Only for when no hook or observer is running. */
  flush(): void {
    if (this.needsFlush) this.emptyOutbox();
  }

  runScheduled(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.report(error, 'scheduled work');
    }
    this.drain();
  }

  report(cause: unknown, where: string, agentId?: string, path?: string): void {
    const error: WorldError = new Error(`In ${where}: ${messageOf(cause)}`, { cause });
    Object.assign(error, agentId !== undefined && { agentId }, path !== undefined && { path });
    this.errorCount++;
    const next = () => {
      this.errorCopies.next(error);
      if (this.errors.observed) this.errors.next(error);
      else console.error(error);
    };
    this.batch(() => this.notify({ next }, undefined));
  }

  private runAfterwards(steps: (() => void)[]): void {
    for (const step of steps) {
      step();
      this.drain();
    }
    this.afterwards = undefined;
  }

  private emptyOutbox(): void {
    const { outbox } = this;
    for (let index = 0; index < outbox.length; index += 2)
      (outbox[index] as Receiver).next(outbox[index + 1]);
    outbox.length = 0;
    this.needsFlush = this.isReplay;
    if (this.isReplay) this.interceptor!.flushed();
  }
}
