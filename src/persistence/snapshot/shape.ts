import { phaseOfChild } from '../../internal.js';
import type { Layout, Place } from '../../internal.js';
import type { SavedTree } from '../format/schema.js';

/** The phase whose work a node is, if its parent has phases. */
export function roleOf({ parent, ordinal }: Place): string | null {
  return phaseOfChild(parent?.kind.phases, ordinal) ?? null;
}

/** A tree's paths and keys, by which it is matched with another version of itself. */
export function shapeOf({ name, places, keys }: Layout): SavedTree {
  return {
    name,
    nodes: places.map((place) => [
      place.parent?.index ?? -1,
      place.segment,
      place.kind.kind,
      // One that a reload is taking out has been told to stop, so it must not live on in any tree.
      place.isRetired ? 'retired' : roleOf(place),
      place.sites.length,
    ]),
    keys: keys.map(({ id }) => id),
  };
}
