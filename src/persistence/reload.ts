import type { Tree, World } from '../index.js';
import { checkTree, WorldAccess } from '../internal.js';
import type { AnyTree } from './options.js';

/**
 * Moves every agent that runs `oldTree` to `newTree`. Nodes whose path is unchanged keep their state and work.
 * Removed ones stop gracefully first, under the old tree. Given a function that throws in place of the new tree,
 * it changes nothing. Returns how many agents it moves.
 */
export function reload<B, S>(
  world: World,
  oldTree: AnyTree,
  newTree: Tree<B, S> | (() => Tree<B, S>),
): number {
  const access = WorldAccess.of('reload: the world', world);
  const from = checkTree('reload: the old tree', oldTree);
  const to = checkTree('reload: the new tree', typeof newTree === 'function' ? newTree() : newTree);
  return from === to ? 0 : access.reload(from, to);
}
