import type { AgentState } from '../runtime/agent-state.js';
import { flagsIfOpen, openNodes } from '../runtime/children.js';
import { isAtRest, NodeOutcome, NodeState, stateOf } from '../runtime/flags.js';
import { evaluate } from '../runtime/guards/evaluate.js';
import { resubscribeLater, subscribeGuard } from '../runtime/guards/hosted.js';
import { expire } from '../runtime/guards/invalidate.js';
import { isPolled, tidyUp } from '../runtime/guards/polling.js';
import { bitsOf, findReading, guardsInUse, isWatched, Reading, valueOf } from '../runtime/guards/readings.js';
import { hasIdentity, hasThrown } from '../support/values.js';
import { post } from '../runtime/settle.js';
import { afterWork } from '../runtime/triggers.js';
import { callHook } from '../runtime/work/hooks.js';
import { taskOf } from '../runtime/work/task.js';
import type { CompiledGuard } from '../tree/compiled-node.js';
import { SOME_OBJECT } from './import-agent.js';
import type { AgentImporter } from './import-agent.js';
import { reconcile } from './reconcile.js';

/** Sets an imported agent going again. The engine must be busy, so that all of it happens in the agent's own turn. */
export function reactivate(importer: AgentImporter): void {
  const { agent, record, match } = importer;
  const restarted = record.nodes.flatMap(([index, , details]) => {
    const node = details?.work?.by === 'async' && match.node(index);
    return (node && taskOf(agent, node)) || [];
  });
  if (
    match.isExact &&
    restarted.length === 0 &&
    !openNodes(agent).some((node) => node.hostedGuards.length > 0)
  ) {
    refreshGuards(agent);
    if (agent.extras?.toReview?.length && agent.dirty === undefined) tidyUp(agent);
    return;
  }
  post(agent, () => {
    subscribeGuards(agent, !match.isExact);
    refreshGuards(agent);
    if (!match.isExact) reconcile(importer);
    for (const task of restarted) {
      const outcome = task.isAwaited ? callHook(task) : NodeOutcome.None;
      agent.tree.tracker.noteUserCode();
      if (outcome !== NodeOutcome.None) afterWork(task, outcome);
    }
  });
}

/**
 * Subscribes to the Observable guards of active nodes again. Each keeps its last value until it emits. One that
 * has failed waits for its `retryAfter`, unless the tree `isNew`.
 */
export function subscribeGuards(agent: AgentState, isNew: boolean): void {
  for (const guard of agent.tree.guards) {
    if (guard.streamKey === undefined) continue;
    if (isAtRest(flagsIfOpen(agent, guard.host))) agent.slots[guard.streamKey.slot] = undefined;
    else if (isNew || !hasThrown(agent.slots[guard.streamKey.slot])) subscribeGuard(agent, guard);
    else if (!agent.extras?.resubscribeTimers?.has(guard)) resubscribeLater(agent, guard);
  }
}

/** Whether a guard is worth reading again. The debouncing of a node that is stopping can decide nothing. */
export function matters(agent: AgentState, guard: CompiledGuard): boolean {
  const isOver = guard.isDebounced && stateOf(flagsIfOpen(agent, guard.host)) === NodeState.Stopping;
  return !isOver && isWatched(agent, guard);
}

/** Reads the watched guards again, since their code may have changed. Those that wait for a poll or a turn still do. */
function refreshGuards(agent: AgentState): void {
  for (const guard of guardsInUse(agent)) {
    if (bitsOf(agent, guard) & Reading.Outdated) {
      if (!agent.extras?.turn?.changes && matters(agent, guard)) expire(agent, guard, false);
      continue;
    }
    const polled =
      isPolled(agent, guard) || (guard.definition.every > 0 && agent.extras?.recheckTimers?.has(guard));
    if (valueOf(agent, guard) === SOME_OBJECT) recoverObject(agent, guard);
    else if (!polled && matters(agent, guard)) expire(agent, guard, false);
  }
}

/** Gets a guard's object back, without that counting as a change. */
export function recoverObject(agent: AgentState, guard: CompiledGuard): void {
  const slot = findReading(agent, guard);
  evaluate(agent, guard, slot);
  agent.tree.tracker.store = undefined;
  if (hasIdentity(agent.slots[slot + 1])) return;
  agent.slots[slot + 1] = SOME_OBJECT;
  expire(agent, guard, false);
}
