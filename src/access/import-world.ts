import { isObservable, NEVER } from 'rxjs';
import type { AnyBlackboard, Sensors, Values } from '../api/blackboard.js';
import type { World, WorldOptions } from '../api/world.js';
import { connectAll } from '../blackboard/board.js';
import { Cell } from '../blackboard/cell.js';
import type { Key } from '../blackboard/keys.js';
import { SharedStore } from '../blackboard/shared.js';
import { flagsIfOpen } from '../runtime/children.js';
import { Flag, isOpenAndUndecided, isUndecided, NodeOutcome } from '../runtime/flags.js';
import { borrowers } from '../runtime/items.js';
import { finish } from '../runtime/lifecycle/ending.js';
import { decide } from '../runtime/lifecycle/outcomes.js';
import { post } from '../runtime/settle.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import type { CompiledTree } from '../tree/compiled-tree.js';
import type { LiveAgent, WorldEngine } from '../world/agent.js';
import { joinBoards } from '../world/sharing.js';
import { createWorld, LiveWorld } from '../world/world.js';
import { AgentImporter } from './import-agent.js';
import { reactivate } from './reactivate.js';
import { DamagedData } from './records.js';
import type { AgentRecord, Tables, WorldRecord } from './records.js';
import { TableReader } from './table-reader.js';

/** What records need in order to run. */
export interface Materials {
  /** Their pool holds the values themselves. */
  tables: Tables;
  trees: ReadonlyMap<string, CompiledTree>;
  self?: (id: string) => unknown;
  sensors?: (id: string) => Sensors<Values> | undefined;
}

/** A new world with the saved boards and agents. Nothing in it has run yet, and it holds no host timer. */
export function loadWorld(saved: WorldRecord, { tables, trees, self }: Materials, options: WorldOptions) {
  const [agentCount, boardCount] = saved.counts;
  if (saved.agents.length !== agentCount || saved.boards.length !== boardCount) {
    throw new DamagedData(
      `it has ${saved.agents.length} of ${agentCount} agents and ${saved.boards.length} of ${boardCount} boards.`,
    );
  }
  const { seed = saved.seed, stopTimeout = saved.stopTimeout ?? Infinity } = options;
  const world = new LiveWorld({ ...options, seed, stopTimeout }, saved.time);
  const { engine } = world;
  const reader = new TableReader(engine, tables, trees);
  engine.clock.timers.made = saved.made.timers;
  engine.clock.lastTick = engine.clock.moment++;
  engine.serials = saved.made.stores;
  engine.agents.idsMade = saved.made.ids;
  if (engine.realTime) engine.realTime.nextFrame = saved.nextFrame ?? Infinity;

  for (const { name, serial, cells } of saved.boards) {
    const keys = Object.fromEntries(cells.map((index) => [reader.cellRecord(index).key, undefined]));
    const store = new SharedStore(engine, serial, keys, name);
    engine.boards.add(store);
    reader.stores.set(serial, store);
    for (const index of cells) reader.cell(index);
  }
  const agents = saved.agents.map((record) => reader.blankAgent(record, self?.(record.id)));
  const importers = agents.map((agent, index) => {
    if (engine.agents.byId.has(agent.id)) throw new DamagedData(`it has agent "${agent.id}" twice.`);
    engine.agents.add(agent);
    const importer = new AgentImporter(agent, saved.agents[index]!, reader);
    importer.loadKeys();
    importer.loadNodes();
    return importer;
  });
  reader.setTimers();
  if (saved.audit) loadAudit(engine, saved.audit, agents, reader);
  return { world, reader, importers };
}

function loadAudit(
  engine: WorldEngine,
  { next, found }: NonNullable<WorldRecord['audit']>,
  agents: LiveAgent[],
  reader: TableReader,
): void {
  [engine.agents.cursor, engine.agents.position] = [agents[next[0]], next[1]];
  for (const [tree, node, ordinal, count] of found) {
    const guard = reader.match(tree).node(node)?.guards[ordinal];
    if (guard === undefined) continue;
    engine.audited.set(guard, count);
    guard.isPlain = false;
  }
}

/** Makes a world that goes on as the saved one would have. `prepare` is called before anything runs. */
export function importWorld(
  saved: WorldRecord,
  materials: Materials,
  options: WorldOptions,
  prepare?: (world: World) => void,
): World {
  const { world, importers } = loadWorld(saved, materials, options);
  const { engine } = world;
  const { sensors } = materials;
  engine.enter();
  try {
    importers.forEach(reactivate);
    prepare?.(world);
    if (sensors) for (const { agent } of importers) connectAll(agent.blackboard, sensors(agent.id) ?? {});
  } catch (error) {
    // The engine stays busy, so nothing in this world ever runs.
    for (const store of [...importers.map(({ agent }) => agent), ...engine.boards]) store.close();
    throw error;
  }
  engine.whenSettled(() => importers.forEach(({ agent }) => agent.onFinished()));
  engine.leave();
  return world;
}

/** Where and when a single agent comes back. */
export interface Arrival {
  id: string;
  /** The world time at which it was exported. */
  time: number;
  shared: readonly AnyBlackboard[];
}

/** Adds an agent to a world. Its timers, cooldowns and queued items go on from where they were, by that world's clock. */
export function importAgent(
  engine: WorldEngine,
  record: AgentRecord,
  materials: Materials,
  arrival: Arrival,
): LiveAgent {
  const { id, time, shared } = arrival;
  engine.checkFree(id, 'pass another id');
  const sensors = materials.sensors?.(id) ?? {};
  const reader = new TableReader(engine, materials.tables, materials.trees);
  reader.keepsOrder = false;
  reader.shift = engine.now - time;
  const agent = reader.blankAgent(record, materials.self?.(id), id, engine.serials);
  const importer = new AgentImporter(agent, record, reader);
  importer.loadKeys();
  const sharedKeys = new Set(agent.keys.filter((key) => (agent.cellOf(key)?.owner ?? agent) !== agent));
  for (const key of agent.keys) {
    const cell = agent.cellOf(key);
    if (cell) agent.link(key, Object.assign(new Cell(agent, key, cell.content), { taken: cell.taken }));
  }
  try {
    checkSensors(agent, sensors);
    joinBoards(agent, shared);
    importer.loadNodes();
  } catch (error) {
    agent.close();
    throw error;
  }

  engine.batch(() => {
    engine.serials++;
    engine.agents.add(agent);
    reader.setTimers();
    engine.interceptor?.reshaped(agent);
    giveUpSharedItems(agent, sharedKeys);
    reactivate(importer);
    connectAll(agent.blackboard, sensors);
    engine.whenSettled(() => agent.onFinished());
  });
  return agent;
}

/**
 * The agent that was saved gives a shared item back when it is stopped or destroyed. So its copy must not serve that
 * item too, unless it has a copy of the whole queue.
 */
function giveUpSharedItems(agent: LiveAgent, sharedKeys: ReadonlySet<Key>): void {
  const nodes = borrowers(agent)
    .filter(
      ([node, key]) =>
        agent.extras?.origins?.has(node) || (sharedKeys.has(key) && agent.cellOf(key)!.owner !== agent),
    )
    .map(([node]) => node);
  for (const node of nodes) (agent.more.origins ??= new Map()).set(node, null);
  const fail = (node: CompiledNode) => {
    const flags = flagsIfOpen(agent, node);
    if (isUndecided(flags)) finish(agent, node, NodeOutcome.Failure);
    else if (isOpenAndUndecided(flags) && !(flags & Flag.Outcome)) decide(agent, node, NodeOutcome.Failure);
  };
  if (nodes.length > 0) post(agent, () => nodes.forEach(fail));
}

/** Refuses sensors that would not connect, by trying their options on a board of no account. It subscribes to none. */
function checkSensors(agent: LiveAgent, sensors: Sensors<Values>): void {
  for (const [key, sensor] of Object.entries(sensors)) {
    agent.tree.space.writable(key);
    if (sensor === undefined || isObservable(sensor)) continue;
    const { source, ...options } = sensor;
    createWorld({ clock: 'manual' })
      .blackboard<Values>({ [key]: undefined })
      .connect(key, isObservable(source) ? NEVER : source, options);
  }
}
