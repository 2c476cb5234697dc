import type { PushOptions } from '../api/blackboard.js';
import type { AgentState } from '../runtime/agent-state.js';
import { refuse } from '../support/checks.js';

/** Pushes to a queue of the agent with an id. Returns false if the agent is gone, or its queue is full. */
export function send(
  engine: { readonly agents: { readonly byId: ReadonlyMap<string, AgentState> } },
  id: string,
  key: string,
  item: unknown,
  options?: PushOptions,
): boolean {
  if (typeof id !== 'string') refuse('send: the id', 'a string', id);
  const agent = engine.agents.byId.get(id);
  return agent !== undefined && !agent.isDestroyed && agent.blackboard.push(key, item, options);
}
