import type { Key } from '../blackboard/keys.js';
import type { AgentState } from '../runtime/agent-state.js';
import { flagsIfOpen } from '../runtime/children.js';
import { Flag, isOpenAndUndecided, isUndecided, NodeOutcome } from '../runtime/flags.js';
import { borrowers } from '../runtime/items.js';
import { finish } from '../runtime/lifecycle/ending.js';
import { decide } from '../runtime/lifecycle/outcomes.js';
import { post } from '../runtime/settle.js';
import type { CompiledNode } from '../tree/compiled-node.js';

/**
 * The agent that was saved gives a shared item back when it is stopped or destroyed. So its copy must not serve that
 * item too, unless it has a copy of the whole queue.
 */
export function giveUpSharedItems(agent: AgentState, foreignQueues: ReadonlySet<Key>): void {
  const nodes = borrowers(agent)
    .filter(([node, key]) => agent.extras?.origins?.has(node) || foreignQueues.has(key))
    .map(([node]) => node);
  for (const node of nodes) (agent.more.origins ??= new Map()).set(node, null);
  const fail = (node: CompiledNode) => {
    const flags = flagsIfOpen(agent, node);
    if (isUndecided(flags)) finish(agent, node, NodeOutcome.Failure);
    else if (isOpenAndUndecided(flags) && !(flags & Flag.Outcome)) decide(agent, node, NodeOutcome.Failure);
  };
  if (nodes.length > 0) post(agent, () => nodes.forEach(fail));
}
