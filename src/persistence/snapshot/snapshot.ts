import * as v from 'valibot';
import type { Sensors, World, WorldOptions } from '../../index.js';
import { checkFunction, checkOptions, checkWorld, connectAll, WORLD_OPTIONS } from '../../internal.js';
import type { Values } from '../../internal.js';
import { seal, unseal } from '../format/envelope.js';
import type { Envelope } from '../format/envelope.js';
import { SavedWorld, Tables } from '../format/schema.js';
import { ValueEncoder } from '../format/values.js';
import { checkSettled, treesByName } from './options.js';
import type { LoadOptions, SaveOptions } from './options.js';
import { revive } from './revive.js';
import { loadWorld, saveWorld } from './world.js';
import { Writer } from './writer.js';

/** A whole world as JSON data. */
export type Snapshot = Envelope<'snapshot'>;

/** What a snapshot leaves out, and the options of the new world. `seed` and `stopTimeout` default to the saved ones. */
export interface RestoreOptions extends LoadOptions, WorldOptions {
  /** Each agent's `self`, by its id. */
  self?: (agentId: string) => unknown;
  /** Each agent's sensors, by its id. */
  sensors?: (agentId: string) => Sensors<Values> | undefined;
  /** Called before anything runs: the place to subscribe to events and errors, and to connect shared boards. */
  prepare?: (world: World) => void;
}

const Body = v.object({ world: SavedWorld, tables: Tables });

/** Saves a settled world. It runs no hook, and the world goes on undisturbed. */
export function snapshot(world: World, options: SaveOptions = {}): Snapshot {
  const { engine } = checkWorld('snapshot: the world', world);
  checkOptions('snapshot', options, ['codec']);
  checkSettled(engine, 'take a snapshot');
  const writer = new Writer(new ValueEncoder(options.codec));
  const saved = saveWorld(engine, [...engine.agents.byId.values()], [...engine.boards], writer);
  return seal('snapshot', { world: saved, tables: writer.tables });
}

/** Makes a world that goes on as the saved one would have. `data` is a snapshot, or its JSON text. */
export function restore(data: unknown, options: RestoreOptions): World {
  checkOptions('restore', options, ['trees', 'codec', 'self', 'sensors', 'prepare', ...WORLD_OPTIONS]);
  const { trees, codec, self, sensors, prepare, ...worldOptions } = options;
  for (const [name, value] of Object.entries({ self, sensors, prepare }))
    checkFunction(`restore: ${name}`, value);
  const materials = { trees: treesByName('restore', trees), codec, self };
  const body = unseal('snapshot', data, Body);
  const { world, reader, agents } = loadWorld(body.world, body.tables, materials, worldOptions);

  const { engine } = world;
  engine.enter();
  try {
    agents.forEach((agent, index) => revive(agent, body.world.agents[index]!, reader));
    prepare?.(world);
    if (sensors) for (const agent of agents) connectAll(agent.blackboard, sensors(agent.id) ?? {});
  } catch (error) {
    // The engine stays busy, so nothing in this world ever runs.
    for (const store of [...agents, ...engine.boards]) store.close();
    throw error;
  }
  engine.leave();
  return world;
}
