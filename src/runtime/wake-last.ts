import { NO_SLOT } from '../tree/compiled-node.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import type { AgentState } from './agent-state.js';
import { nextOpen } from './children.js';
import { AgentTimer, clearWakeTimer } from './timers.js';

/** A node's timer that waits for the end of this frame, or outside one, until its agent has settled. */
export class WakeJob extends AgentTimer {
  enqueue(): void {
    const { engine } = this.agent;
    if (engine.clock.isInFrame && !engine.isReplay) engine.clock.frameEnd.add(this);
    else engine.enqueue(this);
  }

  /** The nodes below go first. */
  serve(): void {
    const { agent, node } = this;
    if (agent.slots[node.wakeSlot] !== this) return;
    if (hasJobBelow(agent, node)) this.enqueue();
    else this.onTimer();
  }
}

function hasJobBelow(agent: AgentState, node: CompiledNode): boolean {
  for (let child = nextOpen(agent, node); child; child = nextOpen(agent, node, child))
    if (
      (child.wakeSlot !== NO_SLOT && agent.slots[child.wakeSlot] instanceof WakeJob) ||
      hasJobBelow(agent, child)
    )
      return true;
  return false;
}

/** Gives a node such a timer, in place of any other. */
export function wakeLast(agent: AgentState, node: CompiledNode): void {
  clearWakeTimer(agent, node);
  (agent.slots[node.wakeSlot] = new WakeJob(agent, 'wake', node)).enqueue();
}
