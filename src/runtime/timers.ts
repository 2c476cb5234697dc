import type { FrameList, FrameWaiter } from '../time/frames.js';
import type { Timer } from '../time/timers.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import type { CompiledGuard } from '../tree/compiled-guard.js';
import { EMPTY } from '../tree/slots.js';
import type { AgentState } from './agent-state.js';
import type { TimerKind, Trigger } from './interceptor.js';
import { awaitFrame } from './turns.js';

/** A number of milliseconds, or the next frame. */
export type Delay = number | 'frame';

/** A timer or a wait for the next frame, on behalf of one node or guard of one agent. */
export class AgentTimer implements Timer, FrameWaiter, Trigger {
  handle = -1;
  list: FrameList | undefined = undefined;
  listIndex = 0;
  /** What is left of the delay, while paused. */
  remaining: Delay | undefined = undefined;

  constructor(
    readonly agent: AgentState,
    readonly kind: TimerKind,
    readonly node: CompiledNode,
    readonly guard?: CompiledGuard,
  ) {}

  set(delay: Delay): this {
    const { clock } = this.agent.engine;
    if (delay === 'frame') awaitFrame(this.agent, this, frameListFor(this));
    else if (delay < Infinity) clock.timers.add(this, clock.now + delay / this.agent.rate);
    return this;
  }

  cancel(): void {
    this.agent.engine.clock.timers.remove(this);
    this.list?.remove(this);
  }

  pause(): void {
    const { clock } = this.agent.engine;
    if (this.list) this.remaining = 'frame';
    else if (this.handle >= 0)
      this.remaining = Math.max(clock.timers.dueOf(this) - clock.now, 0) * this.agent.rate;
    this.cancel();
  }

  resume(): void {
    if (this.remaining !== undefined) this.set(this.remaining);
    this.remaining = undefined;
  }

  willFire(): void {
    this.agent.willChange();
  }

  onTimer(): void {
    this.agent.onTimer(this);
  }

  /** It is called every frame until it is cancelled. */
  onFrame(): void {
    if (this.agent.isFrozen) return this.agent.willChange();
    this.agent.engine.clock.impulse++;
    this.onTimer();
  }
}

/** In which part of a frame a waiter is served. */
export function frameListFor(waiter: FrameWaiter): 'polls' | 'frames' {
  if (!(waiter instanceof AgentTimer)) return 'frames';
  return waiter.kind === 'poll' || (waiter.kind === 'wake' && waiter.node.spec.wakesFirst)
    ? 'polls'
    : 'frames';
}

/** The timer that an open node has set with `wake`, if any. The node must have `onWake`. */
export function wakeTimerOf(agent: AgentState, node: CompiledNode): AgentTimer | undefined {
  const timer = agent.slots[node.wakeSlot];
  return timer === EMPTY ? undefined : (timer as AgentTimer);
}

export function clearWakeTimer(agent: AgentState, node: CompiledNode): void {
  wakeTimerOf(agent, node)?.cancel();
  agent.slots[node.wakeSlot] = EMPTY;
}
