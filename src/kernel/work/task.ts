import type { SchedulerLike, Subscriber } from 'rxjs';
import type { Outcome, State } from '../../api/events.js';
import type { Context, Hook, Phase } from '../../api/nodes.js';
import { HookBoard } from '../../blackboard/board.js';
import type { Blackboard, Values } from '../../api/blackboard.js';
import type { FrameList, FrameWaiter } from '../../time/frames.js';
import type { AgentState } from '../agent-state.js';
import type { Alarm } from '../alarms.js';
import { randomForUser } from '../random.js';
import { effect } from '../routes/effect.js';
import { NO_SLOT } from '../tree/place.js';
import type { Place } from '../tree/place.js';
import { Bit, outcomeOf, Stage, stageOf, STATES } from '../word.js';

/** A hook, as the kernel sees it. */
export type AnyHook = Hook<Values, unknown, unknown>;

/** What a piece of work is, whichever agent does it. */
export interface Job {
  readonly place: Place;
  readonly phase: Phase;
  /** Undefined while a subtree does the work, and the task only holds its deadline. */
  readonly hook: AnyHook | undefined;
  readonly resumed: boolean;
  /** The word of the node that this work cleans up for, as it was when the work began; or 0. */
  readonly leaving: number;
  /** Called each frame while the hook asks for that. */
  readonly serve: ((task: Task) => void) | undefined;
}

/** Whether a phase's work has a deadline, and no say in the outcome. */
export const isCleanUp = (phase: Phase): boolean => phase === 'stop' || phase === 'suspend';

/** The job of a node's work that begins now. */
export function jobOf(
  agent: AgentState,
  place: Place,
  phase: Phase,
  hook?: AnyHook,
  resumed = false,
  serve?: Job['serve'],
): Job {
  const owner = isCleanUp(phase) ? place : place.cleansFor;
  const leaving = owner === undefined ? 0 : agent.word(owner) & (Bit.Stage | Bit.From | Bit.Ending);
  // Routes keep their jobs, so equal ones are one.
  const { jobs } = place;
  for (let index = 0; index < jobs.length; index++) {
    const job = jobs[index]!;
    if (job.hook === hook && job.leaving === leaving && job.phase === phase && job.resumed === resumed)
      return job;
  }
  return jobs[jobs.push({ place, phase, hook, resumed, leaving, serve }) - 1]!;
}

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

  constructor(
    readonly agent: AgentState,
    public job: Job,
  ) {
    const { memory } = job.place;
    this.memory = memory === NO_SLOT ? undefined : agent.slots[memory];
  }

  get place(): Place {
    return this.job.place;
  }

  get phase(): Phase {
    return this.job.phase;
  }

  get resumed(): boolean {
    return this.job.resumed;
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
    return STATES[(this.job.leaving & Bit.From) >> Bit.FromShift]!;
  }

  get reason(): Outcome | 'suspended' | undefined {
    return stageOf(this.job.leaving) === Stage.Suspending ? 'suspended' : outcomeOf(this.job.leaving);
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
    this.job.serve!(this);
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
  if (!(agent.word(place) & Bit.Working)) return;
  agent.update(place, Bit.Working, 0);
  effect(agent, cancel, place);
}

function cancel(agent: AgentState, place: Place): void {
  taskOf(agent, place)?.cancel();
}
