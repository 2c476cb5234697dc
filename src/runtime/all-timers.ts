import { NO_SLOT } from '../tree/compiled-node.js';
import type { AgentState } from './agent-state.js';
import { openNodes } from './children.js';
import { AgentTimer, wakeTimerOf } from './timers.js';
import { taskOf } from './work/task.js';

/** Every timer of an agent's nodes and guards, set or paused. */
export function timersOf(agent: AgentState): AgentTimer[] {
  const { extras } = agent;
  const timers: unknown[] = [];
  for (const node of openNodes(agent))
    timers.push(
      taskOf(agent, node)?.control?.deadline,
      node.wakeSlot !== NO_SLOT && wakeTimerOf(agent, node),
    );
  if (extras !== undefined) {
    extras.failed?.forEach(({ retryTimer }) => timers.push(retryTimer));
    for (const map of [extras.debounceTimers, extras.recheckTimers, extras.resubscribeTimers])
      map?.forEach((timer) => timers.push(timer));
    timers.push(extras.throttle?.timer, extras.pollTimer);
  }
  return timers.filter((timer) => timer instanceof AgentTimer);
}
