import { Queue } from '../../internal.js';
import type { Cell, Layout, Place } from '../../internal.js';
import type { SavedCell, SavedTree, Tables } from '../format/schema.js';
import { wordToText } from '../format/states.js';
import type { ValueWriter } from '../format/values.js';

/** Gives each distinct thing a number, and lists what stands for it. */
class Table<Thing, Saved> {
  readonly saved: Saved[] = [];
  readonly indexes = new Map<Thing, number>();

  constructor(private readonly save: (thing: Thing) => Saved) {}

  indexOf(thing: Thing): number {
    let index = this.indexes.get(thing);
    if (index === undefined) this.indexes.set(thing, (index = this.saved.push(this.save(thing)) - 1));
    return index;
  }
}

/** Collects what the agents that are being saved have in common. */
export class Writer<Values extends ValueWriter = ValueWriter> {
  readonly trees = new Table(shapeOf);
  readonly states = new Table(wordToText);
  readonly cells = new Table((cell: Cell) => this.saveCell(cell));

  constructor(readonly values: Values) {}

  /** The tables as they are now. */
  get tables(): Tables {
    const { trees, states, cells, values } = this;
    return {
      trees: [...trees.saved],
      states: [...states.saved],
      cells: [...cells.saved],
      pool: [...values.pool],
    };
  }

  private saveCell({ owner, key, content }: Cell): SavedCell {
    const write = (value: unknown) => this.values.write(value, () => `key "${key.id}" of ${owner.label}`);
    const home = { owner: owner.serial, key: key.id };
    if (!(content instanceof Queue)) return { ...home, value: write(content) };
    return { ...home, queue: content.entries.map(({ item, time }) => [write(item), time]) };
  }
}

/** The phase whose work a node is, if its parent has phases. */
export function roleOf({ parent, ordinal }: Place): string | null {
  return Object.entries(parent?.kind.phases ?? {}).find(([, work]) => work === ordinal)?.[0] ?? null;
}

/** A tree's paths and keys, by which it is matched with another version of itself. */
export function shapeOf({ name, places, keys }: Layout): SavedTree {
  return {
    name,
    nodes: places.map((place) => [
      place.parent?.index ?? -1,
      place.segment,
      place.kind.kind,
      roleOf(place),
      place.sites.length,
    ]),
    keys: keys.map(({ id }) => id),
  };
}
