import { Observable } from 'rxjs';
import type { AnyBlackboard, Values } from '../api/blackboard.js';
import type { Disposal } from '../api/disposal.js';
import type { LifecycleEvent, NodeInfo, Outcome, State } from '../api/events.js';
import type { Agent, Evaluation, NodeStream, ResetOptions } from '../api/world.js';
import type { Key } from '../blackboard/keys.js';
import { AgentFlag } from '../runtime/agent-flags.js';
import { AgentState } from '../runtime/agent-state.js';
import { lastOutcomeOf, visibleStateOf } from '../runtime/visible-state.js';
import { isAtRest } from '../runtime/flags.js';
import { invalidateKey } from '../runtime/guards/invalidate.js';
import type { WorkResult } from '../runtime/interceptor.js';
import { ALL_STATES } from '../runtime/listeners.js';
import { restartLogOf } from '../runtime/livelock.js';
import { withMounted } from '../runtime/with-mounted.js';
import { post, serve } from '../runtime/settle.js';
import type { AgentTimer } from '../runtime/timers.js';
import { onFrame, onResult, onStep, onTimer } from '../runtime/triggers.js';
import type { Task } from '../runtime/work/task.js';
import type { CompiledTree } from '../tree/compiled-tree.js';
import { activeNodes, activeStream } from './active.js';
import { idOf } from './agent-registry.js';
import { abortRoot, resumeRoot, startRoot, stopRoot, suspendRoot } from './commands.js';
import { addDisposal } from './disposal.js';
import { applyEvaluation, checkEvaluation } from './evaluation.js';
import { agentEvents } from './event-streams.js';
import { nodeOf } from './node-stream.js';
import { reset } from './reset.js';
import { moveToBoards } from './sharing.js';
import { checkScale, setAgentScale } from './time-scale.js';
import type { WorldEngine } from './world-engine.js';

const logWrite = (agent: AgentState, key: Key) => restartLogOf(agent)?.noteWrite(key, agent.content(key));

const destroy = (agent: AgentState) => abortRoot(agent, 'destroy', () => dispose(agent as LiveAgent));

/** Takes an agent whose root is at rest out of its world, and ends its streams. */
export function dispose(agent: LiveAgent): void {
  if (agent.isListed) agent.engine.agents.remove(agent);
  agent.engine.flush();
  agent.close();
  agent.extras?.listeners?.complete();
}

// `addDisposal` gives it these methods, whose keys a class cannot name where the symbols may be missing.
/* eslint-disable @typescript-eslint/no-unsafe-declaration-merging, @typescript-eslint/no-empty-object-type */
export interface LiveAgent extends Disposal {}

/** What an `Agent` is at run time: its state, with the commands and streams that users call. */
export class LiveAgent extends AgentState implements Agent<Values> {
  static {
    addDisposal(this.prototype);
  }

  declare readonly engine: WorldEngine;
  previous: this | undefined = undefined;
  next: this | undefined = undefined;

  constructor(
    engine: WorldEngine,
    tree: CompiledTree,
    serial: number,
    /** Its id, or the number from which to make one. */
    public name: string | number,
    self: unknown,
  ) {
    super(engine, tree, serial, self);
  }

  get id(): string {
    return typeof this.name === 'string' ? this.name : (this.name = idOf(this.name));
  }

  get state(): State {
    return visibleStateOf(this, this.tree.root).state;
  }

  get outcome(): Outcome | undefined {
    return visibleStateOf(this, this.tree.root).outcome;
  }

  get events$(): Observable<LifecycleEvent> {
    return new Observable(agentEvents(this, { states: ALL_STATES }));
  }

  get evaluation(): Evaluation {
    return this.extras?.evaluation ?? 'events';
  }

  set evaluation(evaluation: Evaluation) {
    this.checkAlive('change the evaluation of');
    checkEvaluation(this, evaluation);
    if (evaluation === this.evaluation) return;
    this.willChange();
    this.engine.batch(() => {
      for (const agent of withMounted<LiveAgent>(this)) {
        agent.more.evaluation = evaluation;
        post(agent, applyEvaluation, { evaluation });
      }
    });
  }

  get timeScale(): number {
    return this.extras?.time?.scale ?? 1;
  }

  set timeScale(timeScale: number) {
    this.checkAlive('change the timeScale of');
    checkScale(this.label, timeScale);
    if (timeScale === this.timeScale) return;
    this.willChange();
    this.engine.batch(() => {
      this.engine.interceptor?.input(this, { timeScale });
      setAgentScale(this, timeScale);
    });
  }

  get active(): NodeInfo[] {
    return activeNodes(this);
  }

  get active$(): Observable<readonly NodeInfo[]> {
    return activeStream(this);
  }

  hasTag(tag: string): boolean {
    return this.active.some(({ tags }) => tags?.includes(tag));
  }

  reset(options: ResetOptions<Values> = {}): void {
    this.checkAlive('reset');
    reset(this, options, () => {
      this.timeScale = 1;
      if (options.start !== false) this.start();
    });
  }

  /** The tree that the agent runs, or will run once a pending reload is over. */
  get latestTree(): CompiledTree {
    return this.extras?.reload?.target ?? this.tree.original;
  }

  node(nameOrPath: string): NodeStream {
    return nodeOf(this, this.latestTree, nameOrPath);
  }

  start(): void {
    this.checkAlive('start');
    if (!this.isListed) this.relist();
    post(this, startRoot, 'start');
  }

  stop(): Promise<void> {
    return new Promise((resolve) => this.stopThen(resolve));
  }

  suspend(): void {
    this.checkAlive('suspend');
    post(this, suspendRoot, 'suspend');
  }

  resume(): void {
    this.checkAlive('resume');
    post(this, resumeRoot, 'resume');
  }

  share(boards: readonly AnyBlackboard[]): void {
    this.checkAlive('move');
    moveToBoards(this, boards);
  }

  wake(): void {
    this.checkAlive('wake');
    if (this.flags & AgentFlag.Periodic)
      this.engine.whenSettled(() => withMounted(this).forEach(({ extras }) => extras?.turn?.wake()));
  }

  destroy(): void {
    this.flags |= AgentFlag.Destroying;
    post(this, destroy, 'destroy');
  }

  /** Stops the agent, and calls `then` as soon as its root is done. */
  stopThen(then: () => void): void {
    const step = () => {
      stopRoot(this);
      if (isAtRest(this.flagsOf(this.tree.root))) then();
      else (this.more.onDone ??= []).push(then);
    };
    post(this, step, 'stop');
  }

  /** An agent with no given id leaves the list once it has finished, unless a sensor feeds it. */
  onFinished(): void {
    const { engine, flags, attachments, tree } = this;
    if (
      !(flags & AgentFlag.Unnamed) ||
      flags & (AgentFlag.Unlisted | AgentFlag.Destroying | AgentFlag.Queued)
    )
      return;
    if (attachments?.sensorCount || this.flagsOf(tree.root) !== 0 || lastOutcomeOf(this, tree.root) === 0)
      return;
    this.willChange();
    this.flags |= AgentFlag.Unlisted;
    engine.agents.remove(this);
    engine.unlisted.add(this);
    // A shared board would keep it alive.
    if (!attachments?.observers?.size) this.unfollowAll();
  }

  override onSensors(): void {
    if (this.closed || !(this.flags & AgentFlag.Unnamed)) return;
    if (!this.isListed) this.relist();
    if (this.attach().sensorCount === 0) this.engine.whenSettled(() => this.onFinished());
  }

  /** Enters the list again. */
  relist(): void {
    const { engine } = this;
    if (engine.agents.holderOf(this)) engine.checkFree(this.id, 'leave this one finished');
    this.willChange();
    this.flags &= ~AgentFlag.Unlisted;
    engine.agents.add(this);
    if (engine.interceptor) engine.batch(() => engine.interceptor!.input(this, 'spawn'));
  }

  serve(): void {
    serve(this);
  }

  onTimer(timer: AgentTimer): void {
    onTimer(this, timer);
  }

  onFrame(task: Task): void {
    onFrame(this, task);
  }

  onResult(task: Task, result: WorkResult): void {
    onResult(this, task, result);
  }

  onStep(task: Task): void {
    onStep(this, task);
  }

  protected invalidate(key: Key): boolean {
    if (this.flags & AgentFlag.LogsRestarts) logWrite(this, key);
    return !this.closed && invalidateKey(this, key);
  }

  private checkAlive(verb: string): void {
    if (this.closed) throw new Error(`Cannot ${verb} ${this.label}: it is destroyed. Spawn a new one.`);
  }
}
