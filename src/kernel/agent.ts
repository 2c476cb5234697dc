import { Observable } from 'rxjs';
import type { LifecycleEvent, Outcome, State } from '../api/events.js';
import type { Agent, Evaluation, NodeStream } from '../api/world.js';
import type { Key } from '../blackboard/keys.js';
import type { AnyBlackboard, Values } from '../api/blackboard.js';
import { AgentState, Flag } from './agent-state.js';
import { applyEvaluation, checkEvaluation } from './evaluation.js';
import { agentEvents, ALL_STAGES, blame } from './events.js';
import { invalidateKey } from './guards/invalidate.js';
import { abort, stop, suspend } from './lifecycle.js';
import { queue, restart } from './starting.js';
import { countRerun } from './livelock.js';
import { decideBeforeCut } from './outcomes.js';
import { moveToBoards } from './sharing.js';
import type { Command } from './tap.js';
import type { Place } from './tree/place.js';
import { Bit, isAtRest, nodeStateOf, Stage, stageOf } from './word.js';

class AgentNode extends Observable<LifecycleEvent> implements NodeStream {
  constructor(
    private readonly agent: AgentState,
    private readonly path: string,
  ) {
    super(agentEvents(agent, (place) => (place.info.path === path ? ALL_STAGES : 0)));
  }

  get state(): State {
    return nodeStateOf(this.word).state;
  }

  get outcome(): Outcome | undefined {
    return nodeStateOf(this.word).outcome;
  }

  private get word(): number {
    const place = this.agent.binding.layout.at(this.path);
    return place ? this.agent.word(place) : Stage.None;
  }
}

/** What each of an agent's commands does to its root. */
const COMMANDS: Record<Command, (agent: AgentState, root: Place) => void> = {
  start(agent, root) {
    restart(agent, root);
    countRerun(agent, root);
  },

  stop(agent, root) {
    decideBeforeCut(agent, root);
    stop(agent, root);
  },

  suspend(agent, root) {
    suspend(agent, root);
  },

  resume(agent, root) {
    const word = agent.word(root);
    if (stageOf(word) === Stage.Suspended || word & Bit.Postponed) queue(agent, root);
    else if (stageOf(word) === Stage.Suspending && !(word & Bit.StopAsked))
      agent.update(root, 0, Bit.GoAsked);
    countRerun(agent, root);
  },

  destroy(agent, root) {
    decideBeforeCut(agent, root);
    agent.update(root, Bit.GoAsked, 0);
    abort(agent, root);
    agent.gate.agents.delete(agent.id);
    agent.gate.flush();
    agent.close();
    // Scratch references must not keep it alive.
    agent.gate.scope.agent = agent.gate.spareAlarm = agent.binding.layout.tracker.agent = undefined!;
    agent.flags |= Flag.Unswept;
    for (const { subscriber } of agent.extras?.listeners ?? []) subscriber.complete();
  },
};

/** What an `Agent` is at run time: its state, with the commands and streams that users call. */
export class LiveAgent extends AgentState implements Agent<Values> {
  get state(): State {
    return nodeStateOf(this.word(this.binding.layout.root)).state;
  }

  get outcome(): Outcome | undefined {
    return nodeStateOf(this.word(this.binding.layout.root)).outcome;
  }

  get events$(): Observable<LifecycleEvent> {
    return new Observable(agentEvents(this, () => ALL_STAGES));
  }

  get evaluation(): Evaluation {
    return this.extras?.evaluation ?? 'events';
  }

  set evaluation(evaluation: Evaluation) {
    this.checkAlive('change the evaluation of');
    checkEvaluation(this.id, evaluation);
    if (evaluation === this.evaluation) return;
    this.more.evaluation = evaluation;
    this.gate.post(this, () => applyEvaluation(this), { evaluation });
  }

  node(nameOrPath: string): NodeStream {
    return new AgentNode(
      this,
      (this.extras?.reload?.target ?? this.binding.layout).find(nameOrPath).info.path,
    );
  }

  start(): void {
    this.checkAlive('start');
    this.command('start');
  }

  stop(): Promise<void> {
    return new Promise((resolve) => this.stopThen(resolve));
  }

  suspend(): void {
    this.checkAlive('suspend');
    this.command('suspend');
  }

  resume(): void {
    this.checkAlive('resume');
    this.command('resume');
  }

  share(boards: readonly AnyBlackboard[]): void {
    this.checkAlive('move');
    moveToBoards(this, boards);
  }

  wake(): void {
    this.checkAlive('wake');
    if (this.flags & Flag.Periodic) this.gate.whenSettled(() => this.extras?.turn?.wake());
  }

  destroy(): void {
    this.command('destroy');
  }

  /** Stops the agent, and calls `then` as soon as its root is done. */
  stopThen(then: () => void): void {
    this.gate.post(
      this,
      () => {
        this.obey('stop');
        if (isAtRest(this.word(this.binding.layout.root))) then();
        else (this.more.waiters ??= []).push(then);
      },
      'stop',
    );
  }

  protected invalidate(key: Key): boolean {
    return invalidateKey(this, key);
  }

  private command(name: Command): void {
    this.gate.post(this, () => this.obey(name), name);
  }

  private obey(name: Command): void {
    if (this.closed) return;
    if (name !== 'start') blame(this, name);
    if (this.flags & Flag.Reloading) this.more.reload!.holdsRoot = name === 'suspend';
    COMMANDS[name](this, this.binding.layout.root);
  }

  private checkAlive(verb: string): void {
    if (this.closed) throw new Error(`Cannot ${verb} ${this.label}: it is destroyed. Spawn a new one.`);
  }
}
