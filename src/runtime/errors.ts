import type { CleanUp } from '../api/events.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import type { AgentState } from './agent-state.js';
import { Flag, NodeOutcome, NodeState, stateOf } from './flags.js';

// What has gone wrong in a node is kept until its `done` event says so (R6).

/** A failure of the node will be one by this error, which `invert` leaves be. */
export function keepError(agent: AgentState, node: CompiledNode, error: unknown, isOwn = true): void {
  const errors = (agent.more.errors ??= new Map());
  agent.update(node, 0, Flag.Errored);
  if (isOwn || !errors.get(node)?.isOwn) errors.set(node, { error, isOwn });
}

/** The same for the parent of a child that has failed by an error. */
export function passErrorUp(agent: AgentState, child: CompiledNode): void {
  const kept = agent.extras?.errors?.get(child);
  if (kept === undefined) agent.update(child.parent!, 0, Flag.Errored);
  else keepError(agent, child.parent!, kept.error, false);
}

/** Notes that a node's clean-up has not succeeded. */
export function markCleanUp(agent: AgentState, node: CompiledNode, cleanUp: CleanUp): void {
  if (stateOf(agent.flagsOf(node)) === NodeState.Stopping)
    (agent.more.cleanUps ??= new Map()).set(node, cleanUp);
}

/** A node's `stop` or `suspend` work has failed. An error that it threw has been reported already. */
export function failCleanUp(agent: AgentState, node: CompiledNode, phase: string, hasThrown: boolean): void {
  markCleanUp(agent, node, 'failed');
  if (!hasThrown) reportFailure(agent, node, phase);
}

export function reportFailure(agent: AgentState, node: CompiledNode, phase: string): void {
  const error = new Error(
    'It failed, so its clean-up may be incomplete. If that is harmless, make it succeed.',
  );
  agent.reportError(error, `the ${phase} work of ${node.info.path}`, node);
}

/** The node itself if it is being ended at once, or else such a node whose `stop` subtree it is part of. */
export function abortedAround(agent: AgentState, node: CompiledNode): CompiledNode | undefined {
  let at: CompiledNode | undefined = node;
  while (at !== undefined && !(agent.flagsOf(at) & Flag.Aborting)) at = at.cleansFor;
  return at;
}

/** Notes the reason that a node's failure would have, or that it would have none. */
export function keepMessage(agent: AgentState, node: CompiledNode, message: string | undefined): void {
  if (message === undefined) agent.extras?.messages?.delete(node);
  else (agent.more.messages ??= new Map()).set(node, message);
}

/** That reason, if the node has failed. */
export const messageOfFailure = (agent: AgentState, node: CompiledNode): string | undefined =>
  (agent.flagsOf(node) & Flag.Outcome) === NodeOutcome.Failure
    ? agent.extras?.messages?.get(node)
    : undefined;
