import type { Cause } from '../api/events.js';
import type { Key } from '../blackboard/keys.js';
import { ticketsOf } from '../claims/tickets.js';
import { AgentFlag } from '../runtime/agent-flags.js';
import type { AgentState } from '../runtime/agent-state.js';
import { flagsIfOpen, flagsOfChild, openNodes } from '../runtime/children.js';
import { lastOutcomeOf } from '../runtime/visible-state.js';
import { Flag, isAtRest, isUndecided, NodeOutcome } from '../runtime/flags.js';
import { forEachFailed } from '../runtime/guards/failed-branches.js';
import { guardsInUse } from '../runtime/guards/readings.js';
import { scannedBy } from '../runtime/guards/watching.js';
import { hasThrown } from '../support/values.js';
import type { Failure } from '../support/values.js';
import { TOOK_INPUT } from '../runtime/rounds.js';
import { wakeTimerOf } from '../runtime/timers.js';
import { withMounted } from '../runtime/with-mounted.js';
import type { Script } from '../runtime/work/script.js';
import { scriptsOf } from '../runtime/work/script.js';
import { allScriptsOf } from '../runtime/work/scripts.js';
import { taskOf } from '../runtime/work/task.js';
import { NO_SLOT } from '../tree/compiled-node.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import { exportGuards } from './export-guards.js';
import { OUTCOME_LETTERS } from './records.js';
import type { AgentRecord, KeyRecord, NodeDetails, NodeRecord, ScriptRecord } from './records.js';
import { exportSensors } from './sensors.js';
import { STATUS_FLAGS } from './statuses.js';
import type { TableWriter } from './table-writer.js';
import { isPlain } from './value-pool.js';
import { whenOf } from './when.js';

/** A settled agent as data. It runs none of the tree's code. */
export function exportAgent(agent: AgentState, tables: TableWriter): AgentRecord {
  const record: AgentRecord = {
    id: agent.id,
    tree: tables.trees.indexOf(agent.tree),
    serial: agent.serial,
    keys: agent.keys.map((key) => exportKey(agent, key, tables)),
    nodes: exportNodes(agent, tables),
    outcomes: exportOutcomes(agent),
  };
  const guards = guardsInUse(agent);
  if (guards.length > 0) record.guards = exportGuards(agent, guards, tables);
  if (agent.flags & AgentFlag.Unnamed) record.unnamed = true;
  if (agent.self !== undefined) record.hasSelf = true;
  if (agent.attachments?.watchdogs?.length) record.sensors = exportSensors(agent, tables.values);
  if (agent.generator) record.random = [...agent.generator.getState()];
  const written = agent.written ? [agent.written] : agent.changes?.keys;
  if (written?.length) record.written = written.map((key) => key.index);
  if (agent.extras === undefined) return record;

  const { evaluation, turn, pollTimer, untracked, resubscribeTimers, throttle } = agent.extras;
  if (evaluation !== 'events') record.evaluation = evaluation;
  if (turn) record.turn = [whenOf(agent, turn), turn.changes?.keys.map((key) => key.index) ?? []];
  if (pollTimer) record.poll = whenOf(agent, pollTimer);
  if (untracked) record.untracked = Array.from(untracked, ({ node, ordinal }) => [node.rank, ordinal]);
  if (resubscribeTimers?.size)
    record.resubscribe = Array.from(resubscribeTimers, ([{ node, ordinal }, timer]) => [
      node.rank,
      ordinal,
      whenOf(agent, timer),
    ]);
  const { time, keptByName, tickets } = agent.extras;
  const write = (value: unknown, what: string) =>
    tables.values.write(value, () => `${what} of ${agent.label}`);
  if (time) record.time = [time.scale, time.since, time.local];
  if (keptByName)
    record.kept = Array.from(keptByName, ([id, { value, isTime }]) => [id, write(value, id), isTime]);
  if (tickets?.size)
    record.claims = ticketsOf(agent).map(({ node, turn, reserved }) => ({
      node: node.rank,
      ...(turn >= 0 && { turn }),
      ...(reserved && { reserved: write(reserved, `the item reserved by ${node.info.path}`) }),
    }));
  if (throttle) record.throttle = [throttle.frames, throttle.ranOut, whenOf(agent, throttle.timer)];
  return record;
}

/** A mutable copy of a cause. */
export const copyOfCause = ({ keys, ...rest }: Cause) => (keys ? { ...rest, keys: [...keys] } : rest);

function exportKey(agent: AgentState, key: Key, { cells, values }: TableWriter): KeyRecord {
  if (key.derive || key.index < agent.tree.outerKeyCount) return [];
  const cell = agent.cellOf(key);
  if (cell) return { cell: cells.indexOf(cell) };
  const value = agent.read(key);
  if (isPlain(value)) return value;
  return hasThrown(value)
    ? values.writeError(value.error)
    : values.write(value, () => `key "${key.id}" of ${agent.label}`);
}

function exportOutcomes(agent: AgentState): string {
  let letters = '';
  let blanks = 0;
  for (const node of agent.tree.nodes) {
    const outcome = lastOutcomeOf(agent, node) >> Flag.OutcomeShift;
    if (outcome !== 0) letters += OUTCOME_LETTERS[0]!.repeat(blanks) + OUTCOME_LETTERS[outcome];
    blanks = outcome === 0 ? blanks + 1 : 0;
  }
  return letters;
}

function exportNodes(agent: AgentState, tables: TableWriter): NodeRecord[] {
  const nodes = openNodes(agent).map((node) => exportNode(agent, node, tables));
  let shared = tables.nodeLists;
  for (const node of nodes) {
    if (node.length > 2) return nodes;
    shared = shared.at(node[0]).at(node[1]);
  }
  return (shared.value ??= nodes);
}

function exportNode(agent: AgentState, node: CompiledNode, tables: TableWriter): NodeRecord {
  const flags = agent.flagsOf(node);
  // A node that a reload has stopped, and that waits for its replacement, is saved as not yet started.
  const status = tables.statuses.indexOf(
    flags & Flag.StartPending ? flags & Flag.Preempted : flags & STATUS_FLAGS,
  );
  const details = isAtRest(flags) ? undefined : detailsOf(agent, node, tables);
  return details ? [node.rank, status, details] : [node.rank, status];
}

function detailsOf(agent: AgentState, node: CompiledNode, tables: TableWriter): NodeDetails | undefined {
  const { values, cells, lastTick = agent.engine.clock.lastTick } = tables;
  const { slots, extras } = agent;
  let details: NodeDetails | undefined;
  if (node.memorySlot !== NO_SLOT)
    details = {
      memory: values.write(slots[node.memorySlot], () => `the memory of ${node.info.path} of ${agent.label}`),
    };
  if (node.roundSlot !== NO_SLOT) {
    const hasTicked = lastTick > (slots[node.roundSlot] as number);
    const rounds = slots[node.roundSlot + 1] as number;
    (details ??= {}).rounds = [hasTicked, rounds & ~TOOK_INPUT];
    if (rounds & TOOK_INPUT) details.tookInput = true;
  }
  if (node.scannedSlot !== NO_SLOT && isUndecided(agent.flagsOf(node))) {
    const count = scannedBy(agent, node);
    const next = node.children[count];
    if (!next || !isUndecided(flagsOfChild(agent, node, next))) (details ??= {}).notReady = count;
  }
  const wake = node.wakeSlot === NO_SLOT ? undefined : wakeTimerOf(agent, node);
  if (wake) (details ??= {}).wake = whenOf(agent, wake);
  const task = taskOf(agent, node);
  if (task) {
    const by = task.hook === undefined ? 'subtree' : task.list ? whenOf(agent, task) : 'async';
    const deadline = task.control?.deadline;
    (details ??= {}).work = {
      phase: task.phase,
      by,
      resumed: task.resumed,
      ...(deadline && { deadline: whenOf(agent, deadline) }),
    };
  }
  if (tables.hasScripts && agent.flagsOf(node) & Flag.HasScript) {
    const scripts = scriptsOf(agent, node);
    if (scripts.length > 0) (details ??= {}).scripts = scripts.map((script) => exportScript(script, tables));
  }
  if (extras === undefined) return details;
  if (agent.flagsOf(node) & Flag.HasFailedChildren) {
    forEachFailed(agent, node, ({ retryTimer }, { rank }) =>
      ((details ??= {}).failed ??= []).push({
        node: rank,
        ...(retryTimer && { retry: whenOf(agent, retryTimer) }),
      }),
    );
  }
  const cause = extras.causes?.get(node);
  if (cause) (details ??= {}).cause = copyOfCause(cause);
  const successor = extras.successors?.get(node);
  if (successor)
    (details ??= {}).successor = {
      child: successor.child,
      ...(successor.cause && { cause: copyOfCause(successor.cause) }),
    };
  const origin = extras.origins?.get(node);
  if (origin !== undefined) (details ??= {}).origin = origin && cells.indexOf(origin);
  if (extras.messages?.has(node)) (details ??= {}).message = extras.messages.get(node);
  const kept = extras.errors?.get(node);
  if (kept) (details ??= {})[kept.isOwn ? 'error' : 'errorBelow'] = values.writeError(kept.error);
  return details;
}

function exportScript(
  { ctx, state, hasFinishedStep, hasEndedStep, heldResult, mount }: Script,
  tables: TableWriter,
): ScriptRecord {
  const agent = mount as object as AgentState | undefined;
  const hasFinished =
    hasFinishedStep ||
    hasEndedStep ||
    ctx.control?.hasFinishedChild === true ||
    (agent !== undefined && hasFinishedAction(agent));
  return {
    phase: ctx.phase,
    state: state as ScriptRecord['state'],
    hasFinishedStep: hasFinished,
    ...(heldResult && { result: exportResult(heldResult, tables) }),
    ...(agent && !agent.closed && { mounted: exportAgent(agent, tables) }),
  };
}

function exportResult(result: 'success' | Failure, { values }: TableWriter): ScriptRecord['result'] {
  if (result === 'success') return { outcome: result };
  const { message, error } = result;
  return { outcome: 'failure', message, ...(error && { error: values.writeError(error.error) }) };
}

/** Whether any action within a script's current step has succeeded. */
function hasFinishedAction(mounted: AgentState): boolean {
  const isFinished = (agent: AgentState, node: CompiledNode) =>
    node.phases !== undefined &&
    ((flagsIfOpen(agent, node) | lastOutcomeOf(agent, node)) & Flag.Outcome) === NodeOutcome.Success;
  return withMounted(mounted).some(
    (agent) =>
      agent.tree.nodes.some((node) => isFinished(agent, node)) ||
      allScriptsOf(agent).some((it) => it.hasFinishedStep),
  );
}
