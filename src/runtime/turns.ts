import { ROUNDING } from '../time/clock.js';
import { FrameList } from '../time/frames.js';
import type { FrameWaiter } from '../time/frames.js';
import type { Timer } from '../time/timers.js';
import { AgentFlag } from './agent-flags.js';
import type { AgentState } from './agent-state.js';
import type { Changes } from './changes.js';
import { addDirty, addWritten } from './dirty-guards.js';

/** Multiples of this, less their whole part, stay evenly spread however many there are. */
const GOLDEN_RATIO = 0.6180339887498949;

/** A number from 0 up to 1 that spreads the agents of a world over a period. */
export const phaseOf = (agent: AgentState): number => (agent.serial * GOLDEN_RATIO) % 1;

/** When an agent's next period of some length begins. */
export function nextPeriod(agent: AgentState, period: number): number {
  const offset = phaseOf(agent) * period;
  return offset + (Math.floor((agent.engine.clock.latest + ROUNDING - offset) / period) + 1) * period;
}

/** What waits for the next turn of an agent that is served once in a period (R5). It exists only while something does. */
export class Turn implements Timer {
  handle = -1;
  readonly polls = new FrameList();
  readonly frames = new FrameList();
  /** The guards whose keys were written since the last turn. */
  changes: Changes | undefined = undefined;
  private servedIn = 0;

  constructor(private readonly agent: AgentState) {}

  get isIdle(): boolean {
    return this.changes === undefined && this.polls.size + this.frames.size === 0;
  }

  arm(): void {
    const { agent } = this;
    agent.engine.clock.timers.add(this, nextPeriod(agent, agent.more.evaluation as number));
  }

  /** Gives the agent its dirty guards, as if their keys had only just been written. */
  releaseChanges(): void {
    const { agent, changes } = this;
    if (changes === undefined) return;
    this.changes = undefined;
    while (changes.guards.size > 0) {
      const guard = changes.guards.take();
      // One that has been read since, and now waits for an async hook to end, goes on waiting (R3).
      if (!agent.more.postponed?.has(guard)) addDirty(agent, guard);
    }
    if (agent.dirty === undefined) return;
    for (const key of changes.keys) addWritten(agent, key);
  }

  cancel(): void {
    this.agent.engine.clock.timers.remove(this);
    this.agent.more.turn = undefined;
  }

  /** An extra turn. Work that asks for one while it is being served does not get it twice in a moment. */
  wake(): void {
    this.agent.willChange();
    if (this.servedIn === this.agent.engine.clock.moment) this.beginTurn();
    else this.serve();
  }

  willFire(): void {
    this.agent.willChange();
  }

  onTimer(): void {
    this.arm();
    this.serve();
  }

  /** Has the agent react to what was written since its last turn. A frozen one waits for a later turn. */
  beginTurn(): void {
    if (this.agent.isFrozen) return;
    if (this.changes) this.agent.engine.interceptor?.input(this.agent, 'turn');
    this.releaseChanges();
  }

  /** The world must be settled. */
  private serve(): void {
    const { agent, polls, frames } = this;
    const { engine } = agent;
    this.servedIn = engine.clock.moment;
    polls.admit();
    frames.admit();
    engine.clock.isInFrame = true;
    this.beginTurn();
    polls.serve(engine.clock.now);
    engine.drain();
    frames.serve(engine.clock.now);
    engine.clock.endFrame();
    if (this.isIdle && agent.more.turn === this) this.cancel();
  }
}

/** A periodic agent's next turn, arranged if need be. */
export function turnOf(agent: AgentState): Turn {
  const { more } = agent;
  if (more.turn === undefined) (more.turn = new Turn(agent)).arm();
  return more.turn;
}

/** The list that serves an agent every frame, or at each of its turns. */
export function frameListOf(agent: AgentState, list: 'polls' | 'frames'): FrameList {
  return (agent.flags & AgentFlag.Periodic ? turnOf(agent) : agent.engine.clock)[list];
}

/** Has a waiter served from the next frame or turn on. */
export function awaitFrame(
  agent: AgentState,
  waiter: FrameWaiter,
  list: 'polls' | 'frames',
  since = agent.engine.clock.now,
): void {
  frameListOf(agent, list).add(waiter, since);
}
