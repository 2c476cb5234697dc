import * as v from 'valibot';
import type { Sensors, World, WorldOptions } from '../index.js';
import {
  checkFunction,
  checkOptions,
  importWorld,
  TableWriter,
  WORLD_OPTIONS,
  WorldAccess,
} from '../internal.js';
import type { Values } from '../internal.js';
import { seal, unseal } from './format/envelope.js';
import type { Envelope } from './format/envelope.js';
import { TablesSchema, WorldSchema } from './format/schema.js';
import { decodeTables, ValueEncoder } from './format/values.js';
import { checkTrees } from './options.js';
import type { LoadOptions, SaveOptions } from './options.js';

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

const Body = v.object({ world: WorldSchema, tables: TablesSchema });

/** Saves a settled world. It runs no hook, and the world goes on undisturbed. */
export function snapshot(world: World, options: SaveOptions = {}): Snapshot {
  const access = WorldAccess.of('snapshot: the world', world);
  checkOptions('snapshot', options, ['codec']);
  access.checkSettled('take a snapshot');
  const writer = new TableWriter(new ValueEncoder(options.codec));
  return seal('snapshot', { world: access.exportWorld(writer), tables: writer.tables });
}

/** Makes a world that goes on as the saved one would have. `data` is a snapshot, or its JSON text. */
export function restore(data: unknown, options: RestoreOptions): World {
  checkOptions('restore', options, ['trees', 'codec', 'self', 'sensors', 'prepare', ...WORLD_OPTIONS]);
  const { trees, codec, self, sensors, prepare, ...worldOptions } = options;
  for (const [name, value] of Object.entries({ self, sensors, prepare }))
    checkFunction(`restore: ${name}`, value);
  const byName = checkTrees('restore', trees);
  const { world, tables } = unseal('snapshot', data, Body);
  return importWorld(
    world,
    { tables: decodeTables(tables, codec, byName), trees: byName, self, sensors },
    worldOptions,
    prepare,
  );
}
