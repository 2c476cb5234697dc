import { bindingOf, expire, freshSlots, isWatched, Reads, StoreFlag, taskOf } from '../../internal.js';
import type { AgentState, Layout, Task } from '../../internal.js';
import { ValueWriter } from '../format/values.js';
import { AgentLoader } from '../snapshot/load-agent.js';
import { Reader } from '../snapshot/reader.js';
import { matters, openGuards } from '../snapshot/revive.js';
import { alarmsOf, saveAgent } from '../snapshot/save-agent.js';
import { Writer } from '../snapshot/writer.js';
import { mend } from './mend.js';

/**
 * Moves a settled agent to another tree, by saving it and loading it into the same object. Values and work in
 * flight are handed over as they are. `isNew` says that the tree's code may differ from the old one's.
 */
export function transplant(agent: AgentState, to: Layout, isNew: boolean): void {
  const engine = agent.gate;
  const { layout: from } = agent.binding;
  const { slots: oldSlots } = agent;
  const writer = new Writer(new ValueWriter());
  const saved = saveAgent(agent, writer);
  const tasks = new Map(
    from.places.flatMap((place) => (taskOf(agent, place) ? [[place.index, taskOf(agent, place)!]] : [])),
  );
  const errors = agent.extras?.errors;
  unhook(agent, tasks.values());

  agent.rebind(bindingOf(engine, to));
  agent.slots = freshSlots(to);
  agent.blackboard.space = to.space;
  // Whatever still holds the old keys is forwarded to the new ones.
  agent.flags |= StoreFlag.Indirect;
  const reader = new Reader(engine, writer.tables, writer.values.pool, new Map([[from.name, to]]));
  for (const [cell, index] of writer.cells.indexes) reader.cells[index] = cell;
  const loader = new AgentLoader(agent, saved, reader);
  loader.loadKeys();
  loader.loadNodes(tasks);
  reader.arm();

  // What the stored form leaves out is still at hand.
  const match = reader.match(saved.tree);
  for (const { node, guard = 0 } of saved.guards ?? []) {
    const site = match.place(node)?.sites[guard];
    if (site) agent.slots[site.value] = oldSlots[from.places[node]!.sites[guard]!.value];
  }
  for (const [{ index }, error] of errors ?? [])
    if (match.place(index)) agent.more.errors!.set(match.place(index)!, error);
  for (const key of to.keys) if (agent.attachments?.observers?.has(key.id)) agent.follow(key);

  engine.tap?.reshaped(agent);
  openGuards(agent, isNew);
  if (!isNew) return;
  for (const site of to.sites) {
    if (matters(agent, site)) expire(agent, site, false);
    else if (!isWatched(agent, site)) agent.control[site.reads] = agent.int(site.reads) | Reads.Expired;
  }
  mend(agent, saved, reader);
}

/** Takes an agent off the clock and out of its subscriptions, and forgets what is tied to its old tree. */
function unhook(agent: AgentState, tasks: Iterable<Task>): void {
  const { more } = agent;
  for (const alarm of alarmsOf(agent)) alarm.cancel();
  for (const task of tasks) task.list?.remove(task);
  for (const subscription of more.streams?.values() ?? []) subscription.unsubscribe();
  for (const key of agent.keys) agent.cellOf(key)?.removeDependent(agent);
  more.turn?.cancel();
  more.causes = more.errors = more.polled = more.poller = more.rechecks = undefined;
  more.streams = more.moreReads = more.lateReaders = more.cycle = undefined;
  agent.reruns = 0;
}
