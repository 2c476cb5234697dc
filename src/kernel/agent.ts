import { Observable } from 'rxjs';
import type { LifecycleEvent, Outcome, State } from '../api/events.js';
import type { Agent, Evaluation, NodeStream } from '../api/world.js';
import type { Key } from '../blackboard/keys.js';
import type { AnyBlackboard, Values } from '../api/blackboard.js';
import { AgentState, Flag } from './agent-state.js';
import { applyEvaluation, checkEvaluation } from './evaluation.js';
import { blame } from './causes.js';
import { agentEvents, ALL_STAGES } from './events.js';
import { abort, stop, suspend } from './lifecycle.js';
import { queue, restart } from './starting.js';
import { countRestart, cycleOf } from './livelock.js';
import { decideBeforeCut } from './outcomes.js';
import { effect, takeControl } from './routes/effect.js';
import { noteWrite } from './routes/news.js';
import { respond } from './routes/travel.js';
import { moveToBoards } from './sharing.js';
import { stateOf } from './shown.js';
import type { Command } from './tap.js';
import type { Place } from './tree/place.js';
import { Bit, isAtRest, Stage, stageOf } from './word.js';
import type { NodeState } from './word.js';

class AgentNode extends Observable<LifecycleEvent> implements NodeStream {
  constructor(
    private readonly agent: AgentState,
    private readonly path: string,
  ) {
    super(agentEvents(agent, (place) => (place.info.path === path ? ALL_STAGES : 0)));
  }

  get state(): State {
    return this.shown.state;
  }

  get outcome(): Outcome | undefined {
    return this.shown.outcome;
  }

  private get shown(): NodeState {
    const place = this.agent.binding.layout.at(this.path);
    return place ? stateOf(this.agent, place) : { state: 'none' };
  }
}

/** What each of an agent's commands does to its root. */
const COMMANDS: Record<Command, (agent: AgentState, root: Place) => void> = {
  start(agent, root) {
    restart(agent, root);
    countRestart(agent, root);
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
    countRestart(agent, root);
  },

  destroy(agent, root) {
    decideBeforeCut(agent, root);
    agent.update(root, Bit.GoAsked, 0);
    abort(agent, root);
    effect(agent, dispose, undefined);
  },
};

function obey(agent: AgentState, name: Command): void {
  if (name !== 'start') blame(agent, name);
  if (agent.flags & Flag.Reloading) agent.more.reload!.holdsRoot = name === 'suspend';
  COMMANDS[name](agent, agent.binding.layout.root);
}

function dispose(agent: AgentState): void {
  const engine = agent.gate;
  engine.agents.remove(agent);
  engine.flush();
  agent.close();
  agent.flags |= Flag.Unswept;
  if (agent.extras?.listeners) for (const { subscriber } of agent.extras.listeners) subscriber.complete();
}

/** What an `Agent` is at run time: its state, with the commands and streams that users call. */
export class LiveAgent extends AgentState implements Agent<Values> {
  get state(): State {
    return stateOf(this, this.binding.layout.root).state;
  }

  get outcome(): Outcome | undefined {
    return stateOf(this, this.binding.layout.root).outcome;
  }

  get events$(): Observable<LifecycleEvent> {
    return new Observable(agentEvents(this, () => ALL_STAGES));
  }

  get evaluation(): Evaluation {
    return this.extras?.evaluation ?? 'events';
  }

  set evaluation(evaluation: Evaluation) {
    this.checkAlive('change the evaluation of');
    checkEvaluation(this, evaluation);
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
        takeControl(this);
        if (!this.closed) obey(this, 'stop');
        if (isAtRest(this.word(this.binding.layout.root))) then();
        else (this.more.waiters ??= []).push(then);
      },
      'stop',
    );
  }

  protected invalidate(key: Key): boolean {
    cycleOf(this)?.noteWrite(key, this.content(key));
    return !this.closed && noteWrite(this, key);
  }

  private command(name: Command): void {
    this.gate.post(this, () => this.closed || respond(this, obey, name), name);
  }

  private checkAlive(verb: string): void {
    if (this.closed) throw new Error(`Cannot ${verb} ${this.label}: it is destroyed. Spawn a new one.`);
  }
}
