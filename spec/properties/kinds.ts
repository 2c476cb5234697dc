// One row for each kind of node. The generator, builder, shrinker and invariants all read this table.
import { composites } from './rows/composites.js';
import { core } from './rows/core.js';
import { decorators } from './rows/decorators.js';
import { impulses } from './rows/impulses.js';
import type { Kind } from './rows/row.js';
import type { NodeSpec } from './scenario.js';

const KINDS = { ...core, ...composites, ...decorators, ...impulses };

/** The table, as pairs of a kind's name and its row. */
export const kinds = Object.entries(KINDS);

/** The row of a node. */
export function kindOf({ kind }: Pick<NodeSpec, 'kind'>): Kind {
  return KINDS[kind as keyof typeof KINDS];
}
