import { refuse } from '../support/checks.js';
import { Flag } from './agent-state.js';
import type { AgentState } from './agent-state.js';
import { Alarm } from './alarms.js';
import { takeControl } from './routes/effect.js';
import { awaitFrame } from './turns.js';
import { Task } from './work/task.js';

/** Refuses anything that is no way to evaluate guards. */
export function checkEvaluation(agent: AgentState, evaluation: unknown): void {
  if (evaluation === 'events' || evaluation === 'frame') return;
  if (typeof evaluation === 'number' && evaluation > 0 && evaluation < Infinity) return;
  refuse(`The evaluation of ${agent.label}`, "'events', 'frame' or a period in ms above 0", evaluation);
}

/** Moves whatever waits for frames to where the agent's evaluation now has it served (R5). */
export function applyEvaluation(agent: AgentState): void {
  const { more } = agent;
  takeControl(agent);
  agent.gate.isDeciding = true;
  more.turn?.releaseDue();
  agent.gate.isDeciding = false;
  more.turn?.cancel();
  agent.flags = (agent.flags & ~Flag.Periodic) | Flag.Polls | Flag.Unswept;
  if (typeof more.evaluation === 'number') agent.flags |= Flag.Periodic;

  for (const waiter of [more.poller, ...agent.slots]) {
    if (!(waiter instanceof Alarm || waiter instanceof Task) || waiter.list === undefined) continue;
    const since = waiter.list.lastServed(waiter);
    waiter.list.remove(waiter);
    awaitFrame(agent, waiter, waiter === more.poller ? 'polls' : 'frames', since);
  }
}
