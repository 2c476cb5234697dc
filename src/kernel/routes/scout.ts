import { Flag } from '../agent-state.js';
import type { AgentState } from '../agent-state.js';
import type { Engine } from '../engine.js';
import { settle } from '../settle.js';
import { condensed } from '../shown.js';
import { copyControl, leaveRoute } from './effect.js';
import { applyNews, takeNews } from './news.js';
import { Step } from './step.js';
import type { Effect } from './step.js';

/** A longer route is cut off here: a counted loop could go on for millions of steps. */
const MAX_STEPS = 1024;

/** The flags under which the laws take another course. They are the first fork of every route. */
export const MANNER = Flag.Audible | Flag.Periodic;

/** What the laws look at directly, and so must be the same all along a route. */
const CIRCUMSTANCES = Flag.HasMail | Flag.Reloading | Flag.Metered | MANNER;

/** Whether something has come up that no route provides for: a command, a new listener, a value for an observer. */
export const isAstray = (agent: AgentState, engine: Engine, manner: number): boolean =>
  (agent.flags & CIRCUMSTANCES) !== manner || engine.hasNotices;

/**
 * Takes over where an agent has come to the end of what is known. It runs the laws from the start of the route,
 * giving them the answers of the effects that have happened already, and notes what they do from there on.
 * Each cue comes in a new epoch of the engine, so the laws trust no reading that another agent has made.
 */
export class Scout {
  /** The changes of the nodes' public states on this route. */
  readonly shown: number[] = [];
  private step: Step;
  /** The steps that have happened, and that the laws have yet to reach. The next one is last. */
  private readonly past: Step[] = [];
  /** How the way on from `step` is labelled. */
  private label = 0;
  private length = 0;
  /** How much of `shown` came before `step`. */
  private shownBefore = 0;
  private circumstances = 0;

  constructor(
    private readonly agent: AgentState,
    last: Step,
    private readonly lastAnswer: number,
    private readonly manner: number,
  ) {
    for (this.step = last; this.step.previous; this.step = this.step.previous) this.past.push(this.step);
  }

  explore(): void {
    const { agent, step: exit } = this;
    const { engine, atlas } = agent.binding;
    copyControl(agent);
    // Until they have caught up, the laws must find things as they were.
    this.circumstances = agent.flags & CIRCUMSTANCES;
    agent.flags = (agent.flags & ~CIRCUMSTANCES) | this.manner;
    engine.scout = this;
    this.absorb(this.recall());
    exit.effect!(agent, exit.subject, exit.detail);
    settle(agent);
    const situation = engine.scout === this && this.mayGoOn() ? atlas.situationOf(agent) : undefined;
    if (situation === undefined) return leaveRoute(agent);
    this.extend(undefined, situation, agent.flags & Flag.Unswept, this.shown);
    engine.scout = undefined;
    agent.enter(situation);
  }

  /** Stands in for a direct call of an effect. */
  perform(work: Effect<unknown>, subject: unknown, detail: number): number {
    if (this.mayGoOn()) return this.absorb(this.take(work, subject, detail));
    leaveRoute(this.agent);
    return (work(this.agent, subject, detail) as number) | 0;
  }

  private mayGoOn(): boolean {
    if (this.past.length > 0) return true;
    return this.length < MAX_STEPS && !this.step.isFull && this.agent.binding.atlas.hasRoom;
  }

  /** Goes one step on, and returns the label of its answer. */
  private take(work: Effect<unknown>, subject: unknown, detail: number): number {
    const { agent, past } = this;
    const shownFrom = this.shownBefore;
    this.shownBefore = this.shown.length;
    this.length++;
    if (past.length > 0) {
      this.step = past.pop()!;
      return this.recall();
    }
    this.extend(work, subject, detail, this.shown.slice(shownFrom));
    // Whatever the effect does in turn is part of it.
    agent.gate.scout = undefined;
    const answer = (work(agent, subject, detail) as number) | 0;
    agent.gate.scout = this;
    return this.labelOf(answer);
  }

  private extend(work: Effect<unknown> | undefined, subject: unknown, detail: number, shown: number[]): void {
    this.step = new Step(this.step, this.label, work, subject, detail, condensed(shown));
    this.agent.binding.atlas.count(this.step);
  }

  /** The label of the answer that the present step has given already. */
  private recall(): number {
    const { agent, past } = this;
    if (past.length > 0) return past.at(-1)!.label;
    agent.flags = (agent.flags & ~CIRCUMSTANCES) | this.circumstances;
    return this.labelOf(this.lastAnswer);
  }

  private labelOf(answer: number): number {
    const { agent } = this;
    if (isAstray(agent, agent.gate, this.manner)) leaveRoute(agent);
    return (this.label = agent.flags & Flag.HasNews ? ~answer : answer);
  }

  /** Takes in the news that a label tells of, and returns the answer in it. */
  private absorb(label: number): number {
    let latest = label;
    while (latest < 0 && this.mayGoOn()) {
      latest = this.take(takeNews, undefined, 0);
      applyNews(this.agent, answerIn(latest));
    }
    if (latest < 0) leaveRoute(this.agent);
    return answerIn(label);
  }
}

const answerIn = (label: number): number => (label < 0 ? ~label : label);
