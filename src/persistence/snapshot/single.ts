import { isObservable, NEVER } from 'rxjs';
import * as v from 'valibot';
import { createWorld } from '../../index.js';
import type { Agent, AnyBlackboard, Sensors, World } from '../../index.js';
import {
  Cell,
  checkOptions,
  checkWorld,
  connectAll,
  generatorOf,
  joinBoards,
  refuse,
} from '../../internal.js';
import type { LiveAgent, Values } from '../../internal.js';
import { seal, unseal } from '../format/envelope.js';
import type { Envelope } from '../format/envelope.js';
import { SavedAgent, Tables } from '../format/schema.js';
import { decodePool, ValueEncoder } from '../format/values.js';
import { AgentLoader } from './load-agent.js';
import { checkAgent, checkSettled, treesByName } from './options.js';
import type { LoadOptions, SaveOptions } from './options.js';
import { Reader } from './reader.js';
import { revive } from './revive.js';
import { saveAgent } from './save-agent.js';
import { blankAgent } from './world.js';
import { Writer } from './writer.js';

/** One agent as JSON data. */
export type AgentSnapshot = Envelope<'agent'>;

/** What an agent's snapshot leaves out. */
export interface RestoreAgentOptions<B = Values> extends LoadOptions {
  /** Default: the saved id. */
  id?: string;
  self?: unknown;
  /** The boards that it joins. A key that was shared, and that none of them has, keeps its saved value. */
  shared?: readonly AnyBlackboard[];
  sensors?: Sensors<B>;
}

const Body = v.object({ time: v.number(), agent: SavedAgent, tables: Tables });

/** Refuses sensors that would not connect, by trying their options on a board of no account. It subscribes to none. */
function checkSensors(agent: LiveAgent, sensors: Sensors<Values>): void {
  for (const [key, sensor] of Object.entries(sensors)) {
    agent.blackboard.space.writable(key);
    if (sensor === undefined || isObservable(sensor)) continue;
    const { source, ...options } = sensor;
    createWorld({ clock: 'manual' })
      .blackboard<Values>({ [key]: undefined })
      .connect(key, isObservable(source) ? NEVER : source, options);
  }
}

/** Saves one agent, to be restored into any world. */
export function snapshotAgent<B>(agent: Agent<B>, options: SaveOptions = {}): AgentSnapshot {
  const live = checkAgent('snapshotAgent: the agent', agent);
  checkOptions('snapshotAgent', options, ['codec']);
  checkSettled(live.gate, 'take a snapshot');
  // Its stream must not come to depend on the seed of the next world.
  generatorOf(live);
  const writer = new Writer(new ValueEncoder(options.codec));
  return seal('agent', { time: live.gate.now, agent: saveAgent(live, writer), tables: writer.tables });
}

/** Adds a saved agent to a world. Its timers, cooldowns and queued items go on from where they were, by that world's clock. */
export function restoreAgent<B = Values>(
  world: World,
  data: unknown,
  options: RestoreAgentOptions<NoInfer<B>>,
): Agent<B> {
  const { engine } = checkWorld('restoreAgent: the world', world);
  checkOptions('restoreAgent', options, ['trees', 'codec', 'id', 'self', 'shared', 'sensors']);
  const trees = treesByName('restoreAgent', options.trees);
  const { time, agent: saved, tables } = unseal('agent', data, Body);
  const { id = saved.id, self, shared = [], sensors = {} } = options;
  if (typeof id !== 'string') refuse('restoreAgent: id', 'a string', id);
  if (engine.agents.has(id))
    throw new Error(`There is already an agent "${id}". Destroy it, or pass another id.`);

  const reader = new Reader(engine, tables, decodePool(tables.pool, options.codec), trees);
  reader.keepsOrder = false;
  reader.shift = engine.now - time;
  const agent = blankAgent(reader, saved, self, id, engine.serials);
  const loader = new AgentLoader(agent, saved, reader);
  loader.loadKeys();
  for (const key of agent.keys) {
    const cell = agent.cellOf(key);
    if (cell) agent.link(key, new Cell(agent, key, cell.content));
  }
  try {
    checkSensors(agent, sensors);
    joinBoards(agent, shared);
    loader.loadNodes();
  } catch (error) {
    agent.close();
    throw error;
  }

  engine.batch(() => {
    engine.serials++;
    engine.agents.add(agent);
    reader.arm();
    engine.tap?.reshaped(agent);
    revive(agent, saved, reader);
    connectAll(agent.blackboard, sensors);
  });
  return agent as Agent<Values> as Agent<B>;
}
