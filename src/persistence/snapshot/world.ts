import { bindingOf, freshSlots, LiveAgent, LiveWorld, SharedStore } from '../../internal.js';
import type { AgentState, Engine, Layout } from '../../internal.js';
import type { WorldOptions } from '../../index.js';
import { DamagedData } from '../format/envelope.js';
import type { SavedAgent, SavedWorld, Tables } from '../format/schema.js';
import { decodePool } from '../format/values.js';
import type { Codec } from '../format/values.js';
import { AgentLoader } from './load-agent.js';
import { checkNames } from './options.js';
import { Reader } from './reader.js';
import { saveAgent } from './save-agent.js';
import type { Writer } from './writer.js';

const orNull = (time: number): number | null => (time < Infinity ? time : null);

/** A world's clock and counters, with some of its agents and boards. */
export function saveWorld(
  engine: Engine,
  agents: readonly AgentState[],
  boards: readonly SharedStore[],
  writer: Writer,
): SavedWorld {
  checkNames(agents.map(({ extras, binding }) => extras?.reload?.target ?? binding.layout));
  return {
    time: engine.now,
    seed: engine.seed,
    stopTimeout: orNull(engine.stopTimeout),
    nextFrame: orNull(engine.realTime?.nextFrame ?? Infinity),
    made: { timers: engine.clock.timers.made, stores: engine.serials, ids: engine.autoIds },
    boards: boards.map((store) => ({
      name: store.name,
      serial: store.serial,
      cells: store.keys.map((key) => writer.cells.indexOf(store.promote(key))),
    })),
    agents: agents.map((agent) => saveAgent(agent, writer)),
    counts: [agents.length, boards.length],
  };
}

/** What loading takes, besides the data. */
interface Materials {
  trees: ReadonlyMap<string, Layout>;
  codec: Codec | undefined;
  self: ((id: string) => unknown) | undefined;
}

/** An agent with the defaults of its tree, in no world's list yet. */
export function blankAgent(
  reader: Reader,
  saved: SavedAgent,
  self: unknown,
  id = saved.id,
  serial = saved.serial,
): LiveAgent {
  const { layout } = reader.match(saved.tree);
  const agent = new LiveAgent(bindingOf(reader.engine, layout), freshSlots(layout), serial, id, self);
  reader.stores.set(saved.serial, agent);
  return agent;
}

/** A new world with the saved boards and agents. Nothing in it has run yet, and it holds no host timer. */
export function loadWorld(
  saved: SavedWorld,
  tables: Tables,
  { trees, codec, self }: Materials,
  options: WorldOptions,
) {
  const [agentCount, boardCount] = saved.counts;
  if (saved.agents.length !== agentCount || saved.boards.length !== boardCount) {
    throw new DamagedData(
      `it has ${saved.agents.length} of ${agentCount} agents and ${saved.boards.length} of ${boardCount} boards.`,
    );
  }
  const { seed = saved.seed, stopTimeout = saved.stopTimeout ?? Infinity } = options;
  const world = new LiveWorld({ ...options, seed, stopTimeout }, saved.time);
  const { engine } = world;
  const reader = new Reader(engine, tables, decodePool(tables.pool, codec), trees);
  engine.clock.timers.made = saved.made.timers;
  engine.clock.lastTick = engine.clock.moment++;
  engine.serials = saved.made.stores;
  engine.autoIds = saved.made.ids;
  if (engine.realTime) engine.realTime.nextFrame = saved.nextFrame ?? Infinity;

  for (const { name, serial, cells } of saved.boards) {
    const keys = Object.fromEntries(cells.map((index) => [reader.savedCell(index).key, undefined]));
    const store = engine.boards.add(new SharedStore(engine, serial, keys, name));
    engine.boards.restored.push(store);
    reader.stores.set(serial, store);
    for (const index of cells) reader.cell(index);
  }
  const agents = saved.agents.map((agent) => blankAgent(reader, agent, self?.(agent.id)));
  agents.forEach((agent, index) => {
    if (engine.agents.has(agent.id)) throw new DamagedData(`it has agent "${agent.id}" twice.`);
    engine.agents.add(agent);
    const loader = new AgentLoader(agent, saved.agents[index]!, reader);
    loader.loadKeys();
    loader.loadNodes();
  });
  reader.arm();
  return { world, reader, agents };
}
