import type { SchedulerLike, Subscriber } from 'rxjs';
import type { Outcome, State } from '../../api/events.js';
import type { Context, Hook, Phase } from '../../api/nodes.js';
import { HookBoard } from '../../blackboard/board.js';
import type { Blackboard, Values } from '../../api/blackboard.js';
import type { FrameList, FrameWaiter } from '../../time/frames.js';
import type { AgentState } from '../agent-state.js';
import type { Alarm } from '../alarms.js';
import { randomForUser } from '../random.js';
import { NO_SLOT } from '../tree/place.js';
import type { Place } from '../tree/place.js';
import { Bit, outcomeOf, Stage, stageOf, STATES } from '../word.js';

/** A hook, as the kernel sees it. */
export type AnyHook = Hook<Values, unknown, unknown>;

/** What only some work needs. */
class Pending {
  controller: AbortController | undefined = undefined;
  subscription: Subscriber<unknown> | undefined = undefined;
  deadline: Alarm<Place> | undefined = undefined;
  wasCancelled = false;
}

/** One piece of work of one node, which is also the `ctx` that its hook gets. */
export class Task implements Context<Values, unknown, unknown>, FrameWaiter {
  list: FrameList | undefined = undefined;
  seat = 0;
  pending: Pending | undefined = undefined;
  readonly memory: unknown;
  /** The word of the node that this work cleans up for, as it was when the work began; or 0. */
  private readonly leaving: number;

  constructor(
    readonly agent: AgentState,
    public place: Place,
    readonly phase: Phase,
    /** Undefined while a subtree does the work, and the task only holds its deadline. */
    public hook: AnyHook | undefined,
    readonly resumed: boolean,
    /** Called each frame while the hook asks for that. */
    private readonly serve: ((task: Task) => void) | undefined,
  ) {
    this.memory = place.memory === NO_SLOT ? undefined : agent.slots[place.memory];
    const owner = phase === 'stop' || phase === 'suspend' ? place : place.cleansFor;
    this.leaving = owner === undefined ? 0 : agent.word(owner);
  }

  get blackboard(): Blackboard<Values> {
    return new HookBoard(this.agent, this.place.space);
  }

  get self(): unknown {
    return this.agent.self;
  }

  get signal(): AbortSignal {
    const { more } = this;
    more.controller ??= new AbortController();
    if (more.wasCancelled) more.controller.abort();
    return more.controller.signal;
  }

  get from(): State {
    return STATES[(this.leaving & Bit.From) >> Bit.FromShift]!;
  }

  get reason(): Outcome | 'suspended' | undefined {
    return stageOf(this.leaving) === Stage.Suspending ? 'suspended' : outcomeOf(this.leaving);
  }

  get agentId(): string {
    return this.agent.id;
  }

  get now(): number {
    return this.agent.gate.now;
  }

  get dt(): number {
    return this.list === undefined ? 0 : this.list.dt;
  }

  get scheduler(): SchedulerLike {
    return this.agent.gate.scheduler;
  }

  /** A getter, so that it can be taken out of `ctx`. */
  get random(): () => number {
    return () => randomForUser(this.agent);
  }

  get more(): Pending {
    return (this.pending ??= new Pending());
  }

  /** Whether its node is still waiting for it. */
  get isAwaited(): boolean {
    return this.agent.slots[this.place.task] === this;
  }

  onFrame(): void {
    this.serve!(this);
  }

  /** Lets go of everything that would call the work again or deliver its result. */
  detach(): void {
    if (this.isAwaited) this.agent.slots[this.place.task] = undefined;
    this.list?.remove(this);
    this.pending?.deadline?.cancel();
    this.pending?.subscription?.unsubscribe();
  }

  /** L4. */
  cancel(): void {
    this.more.wasCancelled = true;
    this.detach();
    this.more.controller?.abort();
  }
}

/** A node's work in flight, if any. */
export function taskOf(agent: AgentState, place: Place): Task | undefined {
  return place.task === NO_SLOT ? undefined : (agent.slots[place.task] as Task | undefined);
}

/** Cuts a node's work in flight short. */
export function cancelTask(agent: AgentState, place: Place): void {
  taskOf(agent, place)?.cancel();
}
