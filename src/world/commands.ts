import { AgentFlag } from '../runtime/agent-flags.js';
import type { AgentState } from '../runtime/agent-state.js';
import { causeOf } from '../runtime/causes.js';
import { Flag, NodeState, stateOf } from '../runtime/flags.js';
import { abort, stop, suspend } from '../runtime/lifecycle/ending.js';
import { decideBeforeCut } from '../runtime/lifecycle/outcomes.js';
import { queue, restart } from '../runtime/lifecycle/transitions.js';
import { countRestart, endThrottle } from '../runtime/livelock.js';

// What each of an agent's commands does to its root. A destroyed agent ignores them.

/** Whether the agent accepts commands. During a reload, it also notes whether a new root must wait for `resume()`. */
function acceptsCommands(agent: AgentState, holdsRoot = false): boolean {
  if (agent.closed || agent.flagsOf(agent.tree.root) & Flag.Aborting) return false;
  if (agent.flags & AgentFlag.Reloading) agent.more.reload!.holdsRoot = holdsRoot;
  return true;
}

export function startRoot(agent: AgentState): void {
  if (!acceptsCommands(agent)) return;
  restart(agent, agent.tree.root);
  countRestart(agent, agent.tree.root);
}

export function stopRoot(agent: AgentState): void {
  if (!acceptsCommands(agent)) return;
  decideBeforeCut(agent, agent.tree.root);
  stop(agent, agent.tree.root, causeOf(agent, 'stop'));
}

export function suspendRoot(agent: AgentState): void {
  if (acceptsCommands(agent, true)) suspend(agent, agent.tree.root, causeOf(agent, 'suspend'));
}

export function resumeRoot(agent: AgentState): void {
  if (!acceptsCommands(agent)) return;
  const { root } = agent.tree;
  const flags = agent.flagsOf(root);
  if (stateOf(flags) === NodeState.Suspended || flags & Flag.StartPending)
    queue(agent, root, causeOf(agent, 'resume'));
  else if (stateOf(flags) === NodeState.Suspending && !(flags & Flag.StopRequested))
    agent.update(root, 0, Flag.StartRequested);
  countRestart(agent, root);
}

/** Ends all of a living agent's work at once, and calls `then` when its root is done. */
export function abortRoot(agent: AgentState, command: 'destroy' | 'reset', then: () => void): void {
  if (!acceptsCommands(agent)) return;
  const { root } = agent.tree;
  decideBeforeCut(agent, root);
  if (agent.flags & AgentFlag.Throttled) endThrottle(agent);
  agent.update(root, Flag.StartRequested, 0);
  abort(agent, root, causeOf(agent, command));
  // A `stop` subtree runs later in this visit.
  if (agent.flagsOf(root) === 0) afterAbort(agent, then);
  else (agent.more.onDone ??= []).push(afterAbort.bind(undefined, agent, then));
}

/** Nothing watches its claims now, so they leave their lines and give back what they have reserved. */
function afterAbort(agent: AgentState, then: () => void): void {
  for (const node of agent.tree.claims) node.spec.onSettled!(agent, node);
  then();
}
