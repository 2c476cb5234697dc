import { AgentFlag } from '../runtime/agent-flags.js';
import type { AgentState } from '../runtime/agent-state.js';
import { openNodes } from '../runtime/children.js';
import { forEachFailed } from '../runtime/guards/failed-branches.js';
import { frameListFor, wakeTimerOf } from '../runtime/timers.js';
import { awaitFrame } from '../runtime/turns.js';
import { taskOf } from '../runtime/work/task.js';
import { refuse } from '../support/checks.js';
import type { FrameWaiter } from '../time/frames.js';
import { NO_SLOT } from '../tree/compiled-node.js';

/** Refuses anything that is no way to evaluate guards. */
export function checkEvaluation(agent: AgentState, evaluation: unknown): void {
  if (evaluation === 'events' || evaluation === 'frame') return;
  if (typeof evaluation === 'number' && evaluation > 0 && evaluation < Infinity) return;
  refuse(`The evaluation of ${agent.label}`, "'events', 'frame' or a period in ms above 0", evaluation);
}

/** Moves whatever waits for frames to where the agent's evaluation now has it served (R5). */
export function applyEvaluation(agent: AgentState): void {
  const { more } = agent;
  more.turn?.releaseChanges();
  more.turn?.cancel();
  agent.flags = (agent.flags & ~AgentFlag.Periodic) | AgentFlag.Polls;
  if (typeof more.evaluation === 'number') agent.flags |= AgentFlag.Periodic;

  const move = (waiter: FrameWaiter | undefined) => {
    if (waiter?.list === undefined) return;
    const since = waiter.list.lastServed(waiter);
    waiter.list.remove(waiter);
    awaitFrame(agent, waiter, frameListFor(waiter), since);
  };
  const nodes = openNodes(agent);
  move(more.pollTimer);
  for (const node of nodes) {
    if (node.wakeSlot !== NO_SLOT) move(wakeTimerOf(agent, node));
    forEachFailed(agent, node, ({ retryTimer }) => move(retryTimer));
  }
  for (const node of nodes.sort((a, b) => a.depth - b.depth)) move(taskOf(agent, node));
}
