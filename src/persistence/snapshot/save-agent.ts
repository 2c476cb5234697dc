import {
  Alarm,
  Bit,
  hasRead,
  hasThrown,
  isAtRest,
  isPolled,
  isRemembered,
  NO_SLOT,
  Reads,
  passedOverBranchOf,
  Task,
  taskOf,
  watcherOf,
  wordWithPast,
} from '../../internal.js';
import type { AgentState, FrameWaiter, Key, Place, Site, Timer } from '../../internal.js';
import type { SavedAgent, SavedGuard, SavedKey, When } from '../format/schema.js';
import { hasIdentity } from '../format/values.js';
import { addressOf } from './alarm-kinds.js';
import type { Writer } from './writer.js';

/** A settled agent as data. It runs none of the tree's code. */
export function saveAgent(agent: AgentState, writer: Writer): SavedAgent {
  const { layout } = agent.binding;
  const saved: SavedAgent = {
    id: agent.id,
    tree: writer.trees.indexOf(layout),
    serial: agent.serial,
    keys: layout.keys.map((key) => saveKey(agent, key, writer)),
    nodes: [],
  };
  for (const place of layout.places) {
    const word = wordWithPast(agent, place) & ~(Bit.Working | Bit.HasCause);
    if (word !== 0) saved.nodes.push(place.index, writer.states.indexOf(word));
    if (!isAtRest(word)) saveActivation(agent, place, saved, writer);
  }
  for (const site of layout.sites) {
    const guard = saveGuard(agent, site, writer);
    if (guard) (saved.guards ??= []).push(guard);
  }
  for (const alarm of alarmsOf(agent))
    (saved.alarms ??= []).push([...addressOf(alarm), whenOf(agent, alarm)]);
  if (agent.generator) saved.random = [...agent.generator.getState()];
  if (agent.extras === undefined) return saved;

  const { evaluation, turn, causes, errors } = agent.extras;
  if (evaluation !== 'events') saved.evaluation = evaluation;
  if (turn) saved.turn = [whenOf(agent, turn), Array.from(turn.due?.keys ?? [], (key) => key.index)];
  for (const [{ index }, cause] of causes ?? []) (saved.causes ??= []).push([index, structuredCause(cause)]);
  for (const [{ index }, error] of errors ?? [])
    (saved.errors ??= []).push([index, writer.values.writeError(error)]);
  return saved;
}

/** A cause as plain data. */
export const structuredCause = ({ keys, ...rest }: { kind: string; keys?: readonly string[] }) =>
  keys ? { ...rest, keys: [...keys] } : rest;

/** Every alarm that an agent has, set or paused. */
export function alarmsOf({ slots, extras }: AgentState): Alarm[] {
  const alarms: Alarm[] = [];
  for (const content of slots) {
    const alarm = content instanceof Task ? content.pending?.deadline : content;
    if (alarm instanceof Alarm) alarms.push(alarm);
  }
  if (extras?.rechecks) for (const alarm of extras.rechecks.values()) alarms.push(alarm);
  if (extras?.poller) alarms.push(extras.poller);
  return alarms;
}

function saveKey(agent: AgentState, key: Key, writer: Writer): SavedKey {
  if (key.derive) return [];
  const cell = agent.cellOf(key);
  if (cell) return { cell: writer.cells.indexOf(cell) };
  const value = agent.read(key);
  if (hasThrown(value)) return writer.values.writeError(value.error);
  return writer.values.write(value, () => `key "${key.id}" of ${agent.label}`);
}

function saveActivation(agent: AgentState, place: Place, saved: SavedAgent, { values }: Writer): void {
  const node = place.index;
  if (place.cursor !== NO_SLOT) (saved.memory ??= []).push([node, agent.int(place.cursor)]);
  if (place.memory !== NO_SLOT) {
    const where = () => `the memory of ${place.info.path} of ${agent.label}`;
    (saved.memory ??= []).push([node, values.write(agent.slots[place.memory], where)]);
  }
  if (place.round !== NO_SLOT) {
    (saved.rounds ??= []).push([
      node,
      agent.gate.clock.lastTick > (agent.slots[place.round] as number),
      agent.slots[place.round + 1] as number,
    ]);
  }
  const task = taskOf(agent, place);
  if (task === undefined) return;
  const by = task.job.hook === undefined ? 'subtree' : task.list ? whenOf(agent, task) : 'async';
  (saved.work ??= []).push({ node, phase: task.phase, by, resumed: task.resumed });
}

/** Only a guard whose last value still matters is saved. Any other is read afresh when it is next needed. */
function saveGuard(agent: AgentState, site: Site, { values }: Writer): SavedGuard | undefined {
  if (!isRemembered(agent, site)) return undefined;
  const { keys } = agent.binding.layout;
  const watcher = watcherOf(agent, site);
  const branch = passedOverBranchOf(agent, site);
  const value = agent.slots[site.value];

  const guard: SavedGuard = { node: site.place.index, value: { object: true }, reads: [] };
  if (hasThrown(value)) guard.value = values.writeError(value.error);
  else if (!hasIdentity(value)) guard.value = values.write(value, String);
  site.bits.forEach((_, index) => hasRead(agent, site, keys[index]!) && guard.reads.push(index));
  if (site !== site.place.sites[0]) guard.guard = site.place.sites.indexOf(site);
  if (watcher) guard.watcher = watcher.index;
  if (branch) guard.passedOver = branch.index;
  const reads = agent.int(site.reads);
  if (isPolled(agent, site)) guard.polled = true;
  if (reads & Reads.Outdated)
    guard.outdated = reads & Reads.Elapsed ? 'elapsed' : reads & Reads.Stale ? 'written' : 'expired';
  return guard;
}

function whenOf(agent: AgentState, waiter: Partial<Timer & FrameWaiter & Pick<Alarm, 'remaining'>>): When {
  if (waiter.list) return ['frame', waiter.list.lastServed(waiter as FrameWaiter), waiter.seat!];
  if (waiter.remaining !== undefined) return ['paused', waiter.remaining];
  return waiter.ticket! >= 0
    ? [
        'timer',
        agent.gate.clock.timers.dueOf(waiter as Timer),
        agent.gate.clock.timers.orderOf(waiter as Timer),
      ]
    : ['never'];
}
