import type { Script } from '../runtime/work/script.js';
import { addScript, awaitScript, linkScript, runScripts } from '../runtime/work/scripts.js';
import { isCleanUp, isUnwinding, Task, taskOf } from '../runtime/work/task.js';
import { Failure, Thrown } from '../support/values.js';
import { readError } from './value-pool.js';
import type { LiveAgent } from '../world/agent.js';
import { shareKept } from '../world/kept.js';
import type { MountedAgent } from '../world/mounted-agent.js';
import { failNode } from './fail-node.js';
import type { AgentImporter } from './import-agent.js';
import type { AgentRecord, ScriptRecord } from './records.js';
import { returnItems } from './removed-items.js';
import { reportProblem } from './report.js';
import { dropSharedItems } from './shared-items.js';
import type { TreeMatch } from './tree-match.js';

// A generator cannot be saved, nor can the nodes that it has yielded. The node of a `subtree` can be built again.

/** In a reload, scripts keep running. Each is attached to the node that replaces its owner. */
export function moveScripts(agent: LiveAgent, scripts: readonly Script[], match: TreeMatch): void {
  for (const script of scripts) {
    const { ctx } = script;
    agent.tree.mountsGuards = true;
    // Work in flight has been moved already.
    if (!agent.tree.has(ctx.owner)) ctx.owner = match.node(ctx.owner.rank)!;
    linkScript(script);
  }
}

/**
 * Restores or reports the saved scripts of one node, which may have been removed. `resumeAgent` resumes a mounted
 * agent.
 */
export function restoreScripts(
  importer: AgentImporter,
  index: number,
  scripts: readonly ScriptRecord[],
  resumeAgent: (inner: AgentImporter) => void,
): void {
  const { agent, match } = importer;
  const node = match.node(index);
  const inner = importer.mounted?.get(index);
  if (inner) {
    inner.foreignQueues = importer.foreignQueues;
    adopt(inner, scripts[0]!);
    resumeAgent(inner);
    return inner.foreignQueues && dropSharedItems(inner.agent, inner.foreignQueues);
  }
  for (const { mounted } of scripts) if (mounted) returnAll(importer, mounted);
  const path = node?.info.path ?? match.pathOf(index);
  const report = (text: string) => reportProblem(agent, `the script of ${path}`, path, text);
  if (node === undefined)
    return void report(
      'Its node is no longer in the tree, so its pending stop hooks and finally blocks cannot run.',
    );

  const task = taskOf(agent, node);
  for (const { phase, state, hasFinishedStep, result } of scripts) {
    if (result) {
      const script = addRestoredScript(new Task(agent, node, phase, undefined, true));
      const error = result.error && new Thrown(readError(result.error));
      script.holdResult(result.outcome === 'success' ? 'success' : new Failure(result.message, error));
    } else if (state === 'stopping')
      report('It was stopping when it was saved, so its clean-up may be incomplete.');
    else if (hasFinishedStep && !node.spec.restartable) {
      const error = report(
        'It had finished some steps when it was saved, so it fails. If they may be repeated, mark it as restartable.',
      );
      // It has no script now, so that hook ends the work at once.
      if (isCleanUp(phase)) task!.hook = runScripts;
      else failNode(agent, node, error);
    }
  }
}

/** Gives back the claims and items of a mounted node that is dropped. */
function returnAll(importer: AgentImporter, record: AgentRecord): void {
  const { match, reader } = importer;
  const saved = reader.treeShape(record.tree);
  // It begins with the keys of the tree around it. Its own have gone with it.
  returnItems(importer, record, { saved, node: () => undefined, keys: match.keys, pathOf: () => saved.name });
  for (const [, , details] of record.nodes)
    for (const { mounted } of details?.scripts ?? []) if (mounted) returnAll(importer, mounted);
}

/** Makes a `subtree` node wait for its restored mounted agent again. */
function adopt(inner: AgentImporter, { state }: ScriptRecord): void {
  const mounted = inner.agent as MountedAgent;
  addRestoredScript(mounted.outer as Task & { agent: LiveAgent }).adopt(mounted, state);
  for (const key of mounted.tree.keptIds?.keys() ?? []) shareKept(mounted, key);
}

function addRestoredScript(ctx: Task): Script {
  const task = taskOf(ctx.agent, ctx.owner);
  const script = addScript(ctx, undefined);
  awaitScript(task && isUnwinding(task) ? task : ctx, script);
  return script;
}
