import type { Key } from '../blackboard/keys.js';
import type { AgentState } from '../runtime/agent-state.js';
import { withMounted } from '../runtime/with-mounted.js';

// Cooldowns and counts within a mounted node outlast it. The agent keeps them by tag or name, or else for as long as
// the node's definition exists.

/** Gives a new mounted agent the values that were kept for its nodes. */
export function loadKept(agent: AgentState): void {
  const { keptByName, keptByNode } = agent.top.more;
  for (const [key, { id }] of agent.tree.keptIds!) {
    const kept = typeof id === 'string' ? keptByName?.get(id) : keptByNode?.get(id);
    if (kept) agent.slots[key.slot] = kept.value;
  }
}

/** Keeps a value that a mounted agent has written, and copies it to the other mounted agents with the same kept id. */
export function shareKept(agent: AgentState, key: Key): void {
  const { top } = agent;
  const { id, isTime } = agent.tree.keptIds!.get(key)!;
  const value = agent.read(key);
  if (typeof id === 'string') (top.more.keptByName ??= new Map()).set(id, { value, isTime });
  else (top.more.keptByNode ??= new WeakMap()).set(id, { value, isTime });
  for (const other of withMounted(top))
    for (const [theirs, kept] of other.tree.keptIds ?? [])
      if (kept.id === id) other.write(theirs, value, true);
}
