import * as bt from 'rx-behavior-tree';
import { reload, restore, snapshot } from 'rx-behavior-tree/persistence';

/** A world on a manual clock, with the messages of its errors. */
export function manualWorld(options: bt.WorldOptions = {}) {
  const world = bt.createWorld({ clock: 'manual', seed: 1, ...options });
  const errors: bt.WorldError[] = [];
  world.errors$.subscribe((error) => errors.push(error));
  return { world, errors };
}

/** The same for a restored one. */
export function restored(data, options) {
  const errors: bt.WorldError[] = [];
  const prepare = (world) => world.errors$.subscribe((error) => errors.push(error));
  return { world: restore(data, { clock: 'manual', prepare, ...options }), errors };
}

export const saved = (world: bt.World) => JSON.stringify(snapshot(world));

/** The two ways to deploy a tree. Each returns the world that goes on, and its errors. */
export const DEPLOYS: [string, (old, from, to, options?) => ReturnType<typeof manualWorld>][] = [
  ['reload', (old, from, to, options) => (reload(old.world, from, to, options), old)],
  ['restore', (old, _, to, options) => restored(saved(old.world), { trees: [to], ...options })],
];
