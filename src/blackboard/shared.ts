import { Board } from './board.js';
import { Derivation } from './derive.js';
import { Key, Keyspace } from './keys.js';
import { Store } from './store.js';
import type { StoreEngine } from './store.js';
import type { Values } from '../api/blackboard.js';

/** The values of a board that belongs to a world rather than to an agent. */
export class SharedStore extends Store {
  readonly blackboard: Board;
  readonly keys: readonly Key[];

  constructor(
    readonly engine: StoreEngine,
    serial: number,
    values: Values,
    readonly name: string,
  ) {
    const keys = Object.keys(values).map((key, index) => new Key(key, key, index, index, undefined));
    super(Object.values(values), serial);
    const derived = Object.keys(values).find((key) => values[key] instanceof Derivation);
    if (derived !== undefined) {
      throw new Error(
        `Key "${derived}" of ${this.label} cannot be derived. Derive it in the trees that read it.`,
      );
    }
    this.keys = keys;
    this.blackboard = new Board(this, new Keyspace(new Map(keys.map((key) => [key.name, key]))));
  }

  get label(): string {
    return `shared board "${this.name}"`;
  }

  keyById(id: string): Key | undefined {
    return this.blackboard.space.keys.get(id);
  }

  reportError(error: unknown, where: string): void {
    this.engine.report(error, `${where} of ${this.label}`);
  }

  /** A board has no guards, so it waits for no queue. */
  serve(): void {}

  protected invalidate(): boolean {
    return false;
  }
}
