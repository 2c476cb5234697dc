import { isObservable, NEVER } from 'rxjs';
import type { AnyBlackboard, Sensors, Values } from '../api/blackboard.js';
import type { World, WorldOptions } from '../api/world.js';
import { connectAll } from '../blackboard/board.js';
import { Cell } from '../blackboard/cell.js';
import { SharedStore } from '../blackboard/shared.js';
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
    const store = engine.boards.add(new SharedStore(engine, serial, keys, name));
    engine.boards.restored.push(store);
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
  return { world, reader, importers };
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
  if (engine.agents.byId.has(id))
    throw new Error(`There is already an agent "${id}". Destroy it, or pass another id.`);
  const sensors = materials.sensors?.(id) ?? {};
  const reader = new TableReader(engine, materials.tables, materials.trees);
  reader.keepsOrder = false;
  reader.shift = engine.now - time;
  const agent = reader.blankAgent(record, materials.self?.(id), id, engine.serials);
  const importer = new AgentImporter(agent, record, reader);
  importer.loadKeys();
  for (const key of agent.keys) {
    const cell = agent.cellOf(key);
    if (cell) agent.link(key, new Cell(agent, key, cell.content));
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
    reactivate(importer);
    connectAll(agent.blackboard, sensors);
  });
  return agent;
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
