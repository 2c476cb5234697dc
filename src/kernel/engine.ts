import { Subject } from 'rxjs';
import type { Cause, WorldError } from '../api/events.js';
import type { Preempt } from '../api/nodes.js';
import { Roster } from '../blackboard/roster.js';
import type { SharedHost } from '../blackboard/shared.js';
import type { Receiver } from '../blackboard/store.js';
import { messageOf } from '../support/checks.js';
import { Clock } from '../time/clock.js';
import type { RealTime } from '../time/real-time.js';
import { WorldScheduler } from '../time/scheduler.js';
import type { SchedulerHost } from '../time/scheduler.js';
import { Agenda } from './agenda.js';
import { Flag } from './agent-state.js';
import type { AgentState, Mail } from './agent-state.js';
import type { Alarm } from './alarms.js';
import type { Binding } from './binding.js';
import { isHeard } from './events.js';
import type { Listener } from './events.js';
import type { Due } from './guards/invalidate.js';
import { FIRST_STAMP, NO_STAMP } from './nodes/probe.js';
import { NodeScope } from './nodes/scope.js';
import { NodeSurroundings } from './nodes/surroundings.js';
import { Population } from './population.js';
import type { Scout } from './routes/scout.js';
import type { Step } from './routes/step.js';
import { comeToRest } from './routes/travel.js';
import type { Input, Tap } from './tap.js';
import type { Layout } from './tree/layout.js';
import type { Place } from './tree/place.js';

/** A node's request to halt a child, and those that came after it. */
interface Halt {
  readonly child: Place;
  readonly how: Preempt;
  next: Halt | undefined;
}

const MAX_SPARE_DUES = 1024;

/**
 * The gate of one world, and its run-to-completion queue (R3). Whatever comes in while the engine is
 * busy waits here, and the outermost call serves it all before it returns.
 */
export class Engine implements SharedHost, SchedulerHost {
  readonly clock = new Clock();
  readonly scheduler: WorldScheduler = new WorldScheduler(this);
  readonly errors = new Subject<WorldError>();
  /** The same errors, for a debugger. Its listening must not keep them from the console. */
  readonly errorCopies = new Subject<WorldError>();
  readonly scope = new NodeScope();
  readonly surroundings = new NodeSurroundings();
  readonly agents = new Population();
  readonly boards = new Roster();
  readonly bindings = new WeakMap<Layout, Binding>();
  /** How many agents and boards have been made, and how many ids. */
  serials = 0;
  autoIds = 0;
  /** Running totals, for `world.stats()`. */
  switches = 0;
  errorCount = 0;
  plainReads = 0;
  realTime: RealTime | undefined = undefined;
  /** Those who listen to the whole world. Replaced, never changed, so that it can be told from an older one. */
  audience: readonly Listener[] = [];
  isBusy = false;
  tap: Tap | undefined = undefined;
  /** Whether what happens now is a tree's own doing, rather than user code's. Only a tap needs to know. */
  isDeciding = false;

  /** The agent that is being settled. The fields down to `thrown` are its. */
  current: AgentState | undefined = undefined;
  readonly starts = new Agenda<Place>();
  halts: Halt | undefined = undefined;
  private lastHalt: Halt | undefined = undefined;
  cause: Cause | undefined = undefined;
  /** The step of a known route that it has reached, and the last one whose changes of state can be seen. */
  step: Step | undefined = undefined;
  shownStep: Step | undefined = undefined;
  /** Who notes the route that it takes, if that is a new one. */
  scout: Scout | undefined = undefined;
  /** During a node's call, the stamp on the guards that it has watched so far: it may yet keep them. */
  formerStamp = NO_STAMP;
  /** What a node's effect has thrown, on its way to the node. */
  thrown: unknown = undefined;

  /** Changes whenever user code may have changed something that no key shows. */
  epoch = 1;
  private stamps = FIRST_STAMP;
  spareAlarm: Alarm | undefined = undefined;
  /** Empty lists of due guards, to save making one for each write. */
  readonly spareDues: Due[] = [];

  /** The agents that have something to do, from `queueStart` up to `queueEnd`. */
  private readonly queue: (AgentState | undefined)[] = [];
  private queueStart = 0;
  private queueEnd = 0;
  /** Receivers and their values, by turns. */
  private readonly outbox: unknown[] = [];
  private afterwards: (() => void)[] | undefined = undefined;

  constructor(
    readonly seed: number,
    readonly stopTimeout: number,
    readonly usesRoutes: boolean,
  ) {}

  /** Whether anything is being held back for observers. */
  get hasNotices(): boolean {
    return this.outbox.length > 0;
  }

  get now(): number {
    // Between calls, each look at a real-time clock is a new one.
    if (!this.isBusy && this.realTime) this.clock.beginMoment();
    return this.clock.now;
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
      this.tap?.settled();
    } finally {
      this.isBusy = false;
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

  /** Lets time pass. */
  runTo(target: number, withFrame: boolean, yieldAt?: number): void {
    if (!this.clock.isPaused) this.batch(() => this.clock.runTo(target, withFrame, yieldAt));
  }

  enqueue(agent: AgentState): void {
    if (agent.flags & Flag.Queued) return;
    agent.flags |= Flag.Queued;
    this.queue[this.queueEnd++] = agent;
  }

  /** Gives an agent a command or a result: now, or once the running hook or observer has returned. */
  post(agent: AgentState, mail: Mail, input?: Input): void {
    const outermost = this.enter();
    if (input !== undefined) this.tap?.input(agent, input);
    if (outermost) {
      this.tap?.visit(agent);
      this.visit(agent, mail, undefined);
      return this.leave();
    }
    (agent.more.mail ??= []).push(mail);
    agent.flags |= Flag.HasMail;
    this.enqueue(agent);
  }

  /** Does one thing for an agent, and lets the world settle. No other agent may be in the middle of it. */
  visit<T>(agent: AgentState, step: (agent: AgentState, subject: T) => void, subject: T): void {
    this.begin(agent);
    step(agent, subject);
    this.end(agent);
    this.drain();
  }

  /** Settles each waiting agent in turn, so that one is done before the next reacts (R4). */
  drain(): void {
    this.flush();
    if (this.tap?.isReplay) this.queueEnd = 0;
    while (this.queueStart < this.queueEnd) {
      const agent = this.queue[this.queueStart]!;
      this.queue[this.queueStart++] = undefined;
      if (this.queueStart === this.queueEnd) this.queueStart = this.queueEnd = 0;
      this.tap?.visit(agent);
      this.serve(agent);
    }
  }

  /** Has an agent do whatever it has waiting. */
  serve(agent: AgentState): void {
    this.begin(agent);
    if (agent.flags & Flag.HasMail) this.deliverMail(agent);
    this.end(agent);
  }

  /** A stamp that no node bears. They come round again only after a thousand million. */
  newStamp(): number {
    return (this.stamps = this.stamps < NO_STAMP - 1 ? this.stamps + 1 : FIRST_STAMP);
  }

  requestHalt(child: Place, how: Preempt): void {
    const request = { child, how, next: undefined };
    if (this.halts === undefined) this.halts = request;
    else this.lastHalt!.next = request;
    this.lastHalt = request;
  }

  recycle(due: Due): void {
    if (this.spareDues.length < MAX_SPARE_DUES) this.spareDues.push(due);
  }

  notify<T>(receiver: Receiver<T>, value: T): void {
    this.outbox.push(receiver, value);
  }

  /** Delivers what has been held back for observers. Only for when no hook or observer is running. */
  flush(): void {
    if (this.hasNotices) this.emptyOutbox();
    this.tap?.flushed();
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

  private begin(agent: AgentState): void {
    agent.flags = (agent.flags & ~Flag.Audible) | Flag.Queued | (isHeard(agent) ? Flag.Audible : 0);
    this.current = agent;
    this.cause = undefined;
    this.epoch++;
  }

  private end(agent: AgentState): void {
    comeToRest(agent);
    agent.flags &= ~Flag.Queued;
    this.current = undefined;
    if (!agent.closed) return;
    // Scratch references must not keep it alive.
    this.scope.agent = this.surroundings.agent = undefined!;
    this.spareAlarm = agent.binding.layout.tracker.agent = undefined;
  }

  /** Mail that came while the agent waited: each piece has its whole effect before the next. */
  private deliverMail(agent: AgentState): void {
    const mail = agent.more.mail!;
    agent.more.mail = undefined;
    agent.flags &= ~Flag.HasMail;
    for (const piece of mail) {
      this.cause = undefined;
      this.epoch++;
      piece();
      comeToRest(agent);
    }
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
  }
}
