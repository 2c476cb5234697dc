import { Queue } from '../../internal.js';
import type { Cell } from '../../internal.js';
import type { SavedCell, Tables } from '../format/schema.js';
import { wordToText } from '../format/states.js';
import type { ValueWriter } from '../format/values.js';
import { shapeOf } from './shape.js';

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
