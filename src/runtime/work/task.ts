import type { SchedulerLike, Subscriber } from 'rxjs';
import type { Blackboard, Values } from '../../api/blackboard.js';
import type { NodeInfo, Outcome, State } from '../../api/events.js';
import type { Context, Phase } from '../../api/nodes.js';
import type { FrameList, FrameWaiter } from '../../time/frames.js';
import { AgentScheduler } from '../../time/scheduler.js';
import { NO_SLOT } from '../../tree/compiled-node.js';
import type { CompiledNode } from '../../tree/compiled-node.js';
import { EMPTY } from '../../tree/slots.js';
import type { AgentState } from '../agent-state.js';
import { Flag, isLeaving, NodeState, outcomeOf, stateNameOf, stateOf } from '../flags.js';
import type { WorkResult } from '../interceptor.js';
import { randomForUser } from '../random.js';
import type { AgentTimer } from '../timers.js';
import { Cancellation } from './cancellation.js';
import { WorkBoard } from './work-board.js';

/** A hook, as the runtime sees it. */
export type AnyHook = (ctx: Context<Values, unknown, unknown>) => unknown;

/** Whether a phase's work has a deadline, and no say in the outcome. */
export const isCleanUp = (phase: Phase): boolean => phase === 'stop' || phase === 'suspend';

/** One number holds these, since a busy world has a task for every agent. */
const enum TaskFlag {
  /** The state, outcome and earlier state of the node that it cleans up for, as they were when it began. */
  Leaving = (1 << 10) - 1,
  Resumed = 1 << 10,
  Async = 1 << 11,
  HasWritten = 1 << 12,
}

/** See script.ts. */
interface TaskScript {
  proceed(): WorkResult;
  /** Called in place of cancelling the task, since a script is unwound instead. */
  onCancel(task: Task): void;
}

/** What only some work needs. */
class TaskControl {
  cancellation: Cancellation | undefined = undefined;
  subscription: Subscriber<unknown> | undefined = undefined;
  deadline: AgentTimer | undefined = undefined;
  /** Called if its event is taken. */
  onTaken: (() => void) | undefined = undefined;
  wasCancelled = false;
  /** Its teardown and abort listeners have run, so nothing that it writes counts any more. */
  isOver = false;
  /** For the `ctx` of a script: the later work by which that goes on, after a suspension or during a stop. */
  successor: Task | undefined = undefined;
  /** Of the nodes that it has run as streams: the last to fail, and whether any has succeeded. */
  lastChild: { readonly done: object; readonly result: unknown } | undefined = undefined;
  hasFinishedChild = false;
}

/** One piece of work of one node, which is also the `ctx` that its hook gets. */
export class Task implements Context<Values, unknown, unknown>, FrameWaiter {
  // What each frame reads comes first, so that it lies close together in memory.
  readonly agent: AgentState;
  /** Undefined while a subtree does the work, and the task only holds its deadline. */
  hook: AnyHook | undefined;
  list: FrameList | undefined;
  listIndex: number;
  owner: CompiledNode;
  readonly phase: Phase;
  control: TaskControl | undefined;
  /** The script that does this work. */
  script: TaskScript | undefined;
  private readonly ownMemory: unknown;
  private flags: number;

  constructor(
    agent: AgentState,
    owner: CompiledNode,
    phase: Phase,
    hook: AnyHook | undefined,
    resumed: boolean,
  ) {
    const leaver = isCleanUp(phase) ? owner : owner.cleansFor;
    this.agent = agent;
    this.hook = hook;
    this.list = undefined;
    this.listIndex = 0;
    this.owner = owner;
    this.phase = phase;
    this.control = undefined;
    this.script = undefined;
    this.ownMemory = owner.memorySlot === NO_SLOT ? undefined : agent.slots[owner.memorySlot];
    this.flags =
      (leaver === undefined ? 0 : agent.flagsOf(leaver) & TaskFlag.Leaving) |
      (resumed ? TaskFlag.Resumed : 0);
  }

  get resumed(): boolean {
    return (this.flags & TaskFlag.Resumed) !== 0;
  }

  /** Whether its hook's Promise has yet to settle. */
  get isAsync(): boolean {
    return (this.flags & TaskFlag.Async) !== 0;
  }

  set isAsync(isAsync: boolean) {
    this.flags = isAsync ? this.flags | TaskFlag.Async : this.flags & ~TaskFlag.Async;
  }

  /** Whether its hook has written to a key. */
  get hasWritten(): boolean {
    return (this.flags & TaskFlag.HasWritten) !== 0;
  }

  noteWrite(): void {
    this.flags |= TaskFlag.HasWritten;
  }

  /** Async work may change it at any time. */
  get memory(): unknown {
    this.agent.willChange();
    return this.ownMemory;
  }

  get blackboard(): Blackboard<Values> {
    return new WorkBoard(this);
  }

  get self(): unknown {
    return this.agent.self;
  }

  get signal(): AbortSignal {
    return this.cancellation.signal;
  }

  get from(): State {
    return stateNameOf(this.latest.flags >> Flag.FromShift);
  }

  get reason(): Outcome | 'suspended' | undefined {
    const { flags } = this.latest;
    return stateOf(flags) === NodeState.Suspending ? 'suspended' : outcomeOf(flags);
  }

  get agentId(): string {
    return this.agent.id;
  }

  get node(): NodeInfo {
    return this.owner.info;
  }

  /** The parent's memory, for the inner node of `subtree`. */
  get parentMemory(): unknown {
    return this.agent.slots[this.owner.parent!.memorySlot];
  }

  get now(): number {
    return this.agent.now;
  }

  get dt(): number {
    const list = this.list ?? this.latest.list;
    return list === undefined ? 0 : list.dt * this.agent.rate;
  }

  get scheduler(): SchedulerLike {
    const { top } = this.agent;
    return (top.scheduler ??= new AgentScheduler(top.engine.scheduler, top));
  }

  /** A getter, so that it can be taken out of `ctx`. */
  get random(): () => number {
    return () => randomForUser(this.agent);
  }

  get send(): Context<Values>['send'] {
    return (...message) =>
      new WorkBoard(this).write(message[1], () => this.agent.engine.send(...message)) ?? false;
  }

  get sleep(): (ms: number) => Promise<void> {
    return (ms) => this.cancellation.sleep(ms, this.scheduler);
  }

  get isOver(): boolean {
    return this.control?.isOver === true;
  }

  get more(): TaskControl {
    return (this.control ??= new TaskControl());
  }

  /** Whether its node is still waiting for it. */
  get isAwaited(): boolean {
    return this.agent.slots[this.owner.taskSlot] === this;
  }

  private get cancellation(): Cancellation {
    const { more } = this;
    more.cancellation ??= new Cancellation();
    if (more.wasCancelled) more.cancellation.abort();
    return more.cancellation;
  }

  private get latest(): Task {
    return this.control?.successor ?? this;
  }

  /** A stream that ends with the `done` event of a child ends as that child did. */
  meaningOf(lastValue: unknown): unknown {
    const child = this.control?.lastChild;
    return child !== undefined && child.done === lastValue ? child.result : lastValue;
  }

  report(error: unknown): void {
    this.agent.reportError(error, `the ${this.phase} work of ${this.owner.info.path}`, this.owner);
  }

  onFrame(): void {
    this.agent.onFrame(this);
  }

  /** Lets go of everything that would call the work again or deliver its result. */
  detach(): void {
    this.isAsync = false;
    if (this.isAwaited) this.agent.slots[this.owner.taskSlot] = EMPTY;
    this.list?.remove(this);
    this.control?.deadline?.cancel();
    this.control?.subscription?.unsubscribe();
  }

  /** Cancels the work: unsubscribes, aborts its signal and drops its later writes (L4). */
  cancel(): void {
    if (this.script) return void (this.detach(), this.script.onCancel(this));
    this.more.wasCancelled = true;
    this.detach();
    this.more.cancellation?.abort();
    this.more.isOver = true;
  }
}

/** Whether a task is the one that stops or suspends its node's scripts. */
export function isUnwinding({ agent, owner }: Pick<Task, 'agent' | 'owner'>): boolean {
  const flags = agent.flagsOf(owner);
  return isLeaving(flags) && (flags & (Flag.Unwinding | Flag.CleaningUp)) === Flag.Unwinding;
}

/** An open node's work in flight, if any. */
export function taskOf(agent: AgentState, node: CompiledNode): Task | undefined {
  const task = node.taskSlot === NO_SLOT ? EMPTY : agent.slots[node.taskSlot];
  return task === EMPTY ? undefined : (task as Task);
}
