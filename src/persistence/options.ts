import type { Tree } from '../index.js';
import { checkTree, refuse, treesByName } from '../internal.js';
import type { CompiledTree } from '../internal.js';
import type { Codec } from './format/values.js';

/** A tree with any keys. */
export type AnyTree = Pick<Tree<unknown>, 'name'>;

/** How values are stored. */
export interface SaveOptions {
  codec?: Codec;
}

/** What stored data needs in order to run. */
export interface LoadOptions extends SaveOptions {
  /** The trees that its agents run. They are matched by name. */
  trees: readonly AnyTree[];
}

/** Checks the `trees` option, and gives them by name. */
export function checkTrees(subject: string, trees: unknown): Map<string, CompiledTree> {
  if (!Array.isArray(trees)) refuse(`${subject}: trees`, 'an array of trees', trees);
  return treesByName(trees.map((tree) => checkTree(`${subject}: each of the trees`, tree)));
}
