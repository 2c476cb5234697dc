import type { FrameList, FrameWaiter } from '../time/frames.js';
import type { Timer } from '../time/timers.js';
import type { AgentState } from './agent-state.js';
import { awaitFrame } from './turns.js';

/** What an alarm does for its agent. */
export type Ring<T> = (agent: AgentState, subject: T) => void;

/** A number of milliseconds, or the next frame. */
export type Delay = number | 'frame';

/** A timer or a wait for the next frame, on behalf of one node or guard of one agent. */
export class Alarm<T = unknown> implements Timer, FrameWaiter {
  ticket = -1;
  list: FrameList | undefined = undefined;
  seat = 0;
  /** What is left of the delay, while paused. */
  remaining: Delay | undefined = undefined;
  ring: Ring<unknown>;

  constructor(
    public agent: AgentState,
    ring: Ring<T>,
    public subject: T,
  ) {
    this.ring = ring as Ring<unknown>;
  }

  set(delay: Delay): this {
    const { clock } = this.agent.gate;
    if (delay === 'frame') awaitFrame(this.agent, this, 'frames');
    else if (delay < Infinity) clock.timers.add(this, clock.now + delay);
    return this;
  }

  cancel(): void {
    this.agent.gate.clock.timers.remove(this);
    this.list?.remove(this);
  }

  pause(): void {
    const { clock } = this.agent.gate;
    if (this.list) this.remaining = 'frame';
    else if (this.ticket >= 0) this.remaining = Math.max(clock.timers.dueOf(this) - clock.now, 0);
    this.cancel();
  }

  resume(): void {
    if (this.remaining !== undefined) this.set(this.remaining);
    this.remaining = undefined;
  }

  onTimer(): void {
    this.agent.gate.tap?.visit(this.agent, this);
    this.agent.gate.visit(this.agent, this.ring, this.subject);
  }

  /** It rings every frame until it is cancelled. */
  onFrame(): void {
    this.agent.gate.clock.impulse++;
    this.onTimer();
  }
}

/** The alarm in a slot, if any. */
export function alarmAt(agent: AgentState, slot: number): Alarm | undefined {
  return agent.slots[slot] as Alarm | undefined;
}

/** Holds the alarm in a slot still, if there is one. */
export function pauseAlarm(agent: AgentState, slot: number): void {
  alarmAt(agent, slot)?.pause();
}

/** Lets it go on. */
export function resumeAlarm(agent: AgentState, slot: number): void {
  alarmAt(agent, slot)?.resume();
}

/** Cancels the alarm in a slot. */
export function clearAlarm(agent: AgentState, slot: number): void {
  const alarm = alarmAt(agent, slot);
  if (alarm === undefined) return;
  alarm.cancel();
  agent.slots[slot] = undefined;
  // The next wait takes it over: it is in the cache, and a new one would live just long enough to burden the collector.
  agent.gate.spareAlarm = alarm;
}

/** Puts an alarm in a slot, in place of any that is there. `ring` must clear the slot. */
export function setAlarm<T>(agent: AgentState, slot: number, delay: Delay, ring: Ring<T>, subject: T): void {
  clearAlarm(agent, slot);
  const engine = agent.gate;
  const alarm = engine.spareAlarm ?? new Alarm(agent, ring, subject);
  engine.spareAlarm = alarm.remaining = undefined;
  alarm.agent = agent;
  alarm.ring = ring as Ring<unknown>;
  alarm.subject = subject;
  agent.slots[slot] = alarm.set(delay);
}
