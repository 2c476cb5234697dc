import * as v from 'valibot';
import type { Agent, AnyBlackboard, Sensors, World } from '../index.js';
import { checkOptions, refuse, TableWriter, WorldAccess } from '../internal.js';
import type { Values } from '../internal.js';
import { seal, unseal } from './format/envelope.js';
import type { Envelope } from './format/envelope.js';
import { AgentSchema, TablesSchema } from './format/schema.js';
import { decodeTables, ValueEncoder } from './format/values.js';
import { checkTrees } from './options.js';
import type { LoadOptions, SaveOptions } from './options.js';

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

const Body = v.object({ time: v.number(), agent: AgentSchema, tables: TablesSchema });

/** Saves one agent, to be restored into any world. */
export function snapshotAgent<B>(agent: Agent<B>, options: SaveOptions = {}): AgentSnapshot {
  const [access, handle] = WorldAccess.around('snapshotAgent: the agent', agent);
  checkOptions('snapshotAgent', options, ['codec']);
  access.checkSettled('take a snapshot');
  const writer = new TableWriter(new ValueEncoder(options.codec));
  return seal('agent', {
    time: access.now,
    agent: access.exportAgent(handle, writer, true),
    tables: writer.tables,
  });
}

/** Adds a saved agent to a world. Its timers, cooldowns and queued items go on from where they were, by that world's clock. */
export function restoreAgent<B = Values>(
  world: World,
  data: unknown,
  options: RestoreAgentOptions<NoInfer<B>>,
): Agent<B> {
  const access = WorldAccess.of('restoreAgent: the world', world);
  checkOptions('restoreAgent', options, ['trees', 'codec', 'id', 'self', 'shared', 'sensors']);
  const trees = checkTrees('restoreAgent', options.trees);
  const { time, agent: saved, tables } = unseal('agent', data, Body);
  const { id = saved.id, self, shared = [], sensors, codec } = options;
  if (typeof id !== 'string') refuse('restoreAgent: id', 'a string', id);
  const materials = {
    tables: decodeTables(tables, codec, trees),
    trees,
    self: () => self,
    sensors: () => sensors,
  };
  return access.importAgent(saved, materials, { id, time, shared }) as Agent<B>;
}
