import { StoreFlag } from '../blackboard/store.js';
import { AgentFlag } from '../runtime/agent-state.js';
import { openNodes } from '../runtime/children.js';
import { debounceTimerOf } from '../runtime/guards/debounce.js';
import { expire } from '../runtime/guards/invalidate.js';
import { findReading, guardsInUse, isWatched, Reading, valueOf } from '../runtime/guards/readings.js';
import { requeueStarts } from '../runtime/livelock.js';
import { wakeTimerOf } from '../runtime/timers.js';
import { taskOf } from '../runtime/work/task.js';
import { NO_SLOT } from '../tree/compiled-node.js';
import type { CompiledTree } from '../tree/compiled-tree.js';
import type { LiveAgent } from '../world/agent.js';
import { exportAgent } from './export-agent.js';
import { AgentImporter } from './import-agent.js';
import { matters, subscribeGuards } from './reactivate.js';
import { reconcile } from './reconcile.js';
import { TableReader } from './table-reader.js';
import { TableWriter } from './table-writer.js';
import { ValueWriter } from './value-pool.js';

/**
 * Moves a settled agent to another tree, by exporting it and importing it into the same object. Values and work in
 * flight are handed over as they are. `isNew` says that the tree's code may differ from the old one's.
 */
export function migrate(agent: LiveAgent, to: CompiledTree, isNew: boolean): void {
  const writer = new TableWriter(new ValueWriter());
  const record = exportAgent(agent, writer);
  const reader = new TableReader(agent.engine, writer.tables, new Map([[agent.tree.name, to]]));
  for (const cell of [
    ...agent.keys.map((key) => agent.cellOf(key)),
    ...(agent.extras?.origins?.values() ?? []),
  ]) {
    const index = cell ? writer.cells.indexes.get(cell) : undefined;
    if (index !== undefined) reader.cells[index] = cell!;
  }

  // What a record leaves out is still at hand.
  const tasks = new Map(
    openNodes(agent).flatMap((node) => (taskOf(agent, node) ? [[node.rank, taskOf(agent, node)!]] : [])),
  );
  const values = guardsInUse(agent).map((guard) => [guard, valueOf(agent, guard)] as const);
  const errors = agent.extras?.errors;
  const importer = new AgentImporter(agent, record, reader, tasks);
  const { match } = importer;
  detach(agent);
  agent.switchTo(match.tree);
  // Whatever still holds the old keys is forwarded to the new ones.
  agent.flags |= StoreFlag.Indirect;
  importer.loadKeys();
  importer.loadNodes();
  reader.setTimers();
  if (agent.flags & AgentFlag.Throttled) requeueStarts(agent);

  for (const [{ node, ordinal }, value] of values) {
    const guard = match.node(node.rank)?.guards[ordinal];
    const slot = guard ? findReading(agent, guard) : NO_SLOT;
    if (slot !== NO_SLOT) agent.slots[slot + 1] = value;
  }
  for (const [{ rank }, error] of errors ?? [])
    if (match.node(rank)) agent.more.errors!.set(match.node(rank)!, error);
  for (const key of agent.keys) if (agent.attachments?.observers?.has(key.id)) agent.follow(key);

  agent.engine.interceptor?.moved(agent);
  agent.tree.tracker.noteUserCode();
  subscribeGuards(agent, isNew);
  if (!isNew) return;
  for (const guard of guardsInUse(agent)) {
    const slot = findReading(agent, guard);
    if (matters(agent, guard)) expire(agent, guard, false);
    else if (!isWatched(agent, guard)) agent.slots[slot] = (agent.slots[slot] as number) | Reading.Expired;
  }
  reconcile(importer);
}

/** Takes an agent off the clock and out of its subscriptions, and forgets what is tied to its old tree. */
function detach(agent: LiveAgent): void {
  const { more } = agent;
  for (const node of openNodes(agent)) {
    const task = taskOf(agent, node);
    task?.list?.remove(task);
    task?.control?.deadline?.cancel();
    if (node.wakeSlot !== NO_SLOT) wakeTimerOf(agent, node)?.cancel();
  }
  more.failed?.forEach(({ retryTimer }) => retryTimer?.cancel());
  more.debounceTimers?.forEach((_, guard) => debounceTimerOf(agent, guard)?.cancel());
  more.recheckTimers?.forEach((timer) => timer.cancel());
  more.streams?.forEach((subscription) => subscription.unsubscribe());
  more.resubscribeTimers?.forEach((timer) => timer.cancel());
  more.throttle?.timer.cancel();
  more.pollTimer?.cancel();
  more.turn?.cancel();
  agent.unfollowAll();
  const { evaluation, commands, listeners, onDone, meter, reload } = more;
  agent.extras = undefined;
  Object.assign(agent.more, { evaluation, commands, listeners, onDone, meter, reload });
  agent.flags &= ~(AgentFlag.HasOverflow | AgentFlag.LogsRestarts);
  agent.tree.tracker.store = undefined;
  agent.restarts = 0;
}
