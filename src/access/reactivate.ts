import { AgentFlag } from '../runtime/agent-flags.js';
import type { AgentState } from '../runtime/agent-state.js';
import { flagsIfOpen } from '../runtime/children.js';
import { NodeOutcome, NodeState, stateOf } from '../runtime/flags.js';
import { visit } from '../runtime/settle.js';
import { afterWork } from '../runtime/triggers.js';
import { callHook } from '../runtime/work/hooks.js';
import { Task, taskOf } from '../runtime/work/task.js';
import { isThenable } from '../support/streams.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import type { MountedAgent } from '../world/mounted-agent.js';
import type { AgentImporter } from './import-agent.js';
import { returnItems } from './removed-items.js';
import { runStops } from './removed-stops.js';
import { applyValues } from './saved-values.js';
import { restoreScripts } from './scripts.js';
import { loadSensors } from './sensors.js';
import { recoverGuards, reevaluate, subscribeGuards } from './reevaluate.js';

/**
 * Activates imported agents in order, once the caller returns to the engine, which must be busy. No other work is
 * processed for an agent until it has been activated.
 */
export function reactivate(importers: readonly AgentImporter[]): void {
  importers.forEach(markQueued);
  for (const importer of importers) {
    const { agent, record, match, reader, valueChanges } = importer;
    if (valueChanges) applyValues(agent, valueChanges);
    if (record.sensors)
      loadSensors(agent, record.sensors, reader, (id) => match.keys[match.saved.keys.indexOf(id)]);
    if (!match.isExact) runStops(importer);
  }
  importers[0]?.agent.engine.enqueue({ serve: () => importers.forEach(resumeThenServe) });
}

function markQueued({ agent, mounted }: AgentImporter): void {
  agent.flags |= AgentFlag.Queued;
  mounted?.forEach(markQueued);
}

/** Resumes an agent, and only then runs the commands that it received since the import. */
function resumeThenServe(importer: AgentImporter): void {
  const { agent } = importer;
  const commands = agent.flags & AgentFlag.HasCommands;
  agent.flags &= ~commands;
  agent.engine.interceptor?.visit(agent);
  visit(agent, resumeAgent, importer);
  if (commands && agent.more.commands?.isEmpty === false) {
    agent.flags |= commands;
    agent.serve();
  }
}

function resumeAgent(agent: AgentState, importer: AgentImporter): void {
  const { record, match } = importer;
  let restarted: Task[] | undefined;
  if (!match.isExact) returnItems(importer, record, match);
  for (const [index, , details] of record.nodes) {
    const node = match.node(index);
    if (node?.spec.restored && stateOf(flagsIfOpen(agent, node)) === NodeState.Running)
      callRestored(agent, node);
    const task = node && details?.work?.by === 'async' && taskOf(agent, node);
    if (task) (restarted ??= []).push(task);
  }
  for (const [index, , details] of record.nodes)
    if (details?.scripts) restoreScripts(importer, index, details.scripts, resumeMounted);
  subscribeGuards(importer, !match.isAlike);
  if (agent.isFrozen && match.isAlike) agent.engine.enqueue({ serve: () => recoverGuards(agent) });
  else reevaluate(importer, !match.isAlike);
  for (const task of restarted ?? []) {
    const outcome = task.isAwaited ? callHook(task) : NodeOutcome.None;
    agent.tree.tracker.noteUserCode();
    if (outcome !== NodeOutcome.None) afterWork(task, outcome);
  }
}

function resumeMounted(importer: AgentImporter): void {
  if (!importer.match.isExact) runStops(importer);
  (importer.agent as MountedAgent).within((agent) => resumeAgent(agent, importer));
}

/** Calls a node's `restored` hook. Nothing waits for it, and it cannot affect the outcome. */
function callRestored(agent: AgentState, node: CompiledNode): void {
  const report = (error: unknown) => agent.reportError(error, `the restored hook of ${node.info.path}`, node);
  try {
    const result = node.spec.restored!(new Task(agent, node, 'run', undefined, true));
    if (isThenable(result)) result.then(undefined, report);
  } catch (error) {
    report(error);
  }
  agent.tree.tracker.noteUserCode();
}
