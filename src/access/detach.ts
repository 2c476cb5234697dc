import { setMembership } from '../blackboard/shared.js';
import { AgentFlag } from '../runtime/agent-state.js';
import { openNodes } from '../runtime/children.js';
import { debounceTimerOf } from '../runtime/guards/debounce.js';
import { wakeTimerOf } from '../runtime/timers.js';
import { taskOf } from '../runtime/work/task.js';
import { NO_SLOT } from '../tree/compiled-node.js';
import type { LiveAgent } from '../world/agent.js';

/** Takes an agent off the clock and out of its subscriptions, and forgets what is tied to its tree. Its work stays in flight. */
export function detach(agent: LiveAgent): void {
  for (const node of openNodes(agent)) {
    const task = taskOf(agent, node);
    task?.list?.remove(task);
    task?.control?.deadline?.cancel();
    if (node.wakeSlot !== NO_SLOT) wakeTimerOf(agent, node)?.cancel();
  }
  agent.unfollowAll();
  setMembership(agent, false);
  agent.flags &= ~(AgentFlag.HasOverflow | AgentFlag.LogsRestarts | AgentFlag.AsyncWrite);
  agent.tree.tracker.store = undefined;
  agent.restarts = 0;

  const { extras } = agent;
  if (extras === undefined) return;
  extras.failed?.forEach(({ retryTimer }) => retryTimer?.cancel());
  extras.debounceTimers?.forEach((_, guard) => debounceTimerOf(agent, guard)?.cancel());
  extras.recheckTimers?.forEach((timer) => timer.cancel());
  extras.streams?.forEach((subscription) => subscription.unsubscribe());
  extras.resubscribeTimers?.forEach((timer) => timer.cancel());
  extras.throttle?.timer.cancel();
  extras.pollTimer?.cancel();
  // It may be in the middle of serving this agent.
  const { turn } = extras;
  turn?.cancel();
  if (turn) turn.changes = undefined;
  const { evaluation, commands, listeners, onDone, meter, reload } = extras;
  agent.extras = undefined;
  if (
    evaluation !== 'events' ||
    agent.flags & AgentFlag.Polls ||
    (commands ?? listeners ?? onDone ?? meter ?? reload)
  )
    Object.assign(agent.more, { evaluation, commands, listeners, onDone, meter, reload, turn });
}
