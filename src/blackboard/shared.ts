import { Derivation } from './derive.js';
import { Key, Keyspace } from './keys.js';
import { Store } from './store.js';
import type { Gate } from './store.js';
import type { Values } from '../api/blackboard.js';

/** What a shared board needs of its world. */
export interface SharedHost extends Gate {
  report(error: unknown, where: string): void;
}

/** The values of a board that belongs to a world rather than to an agent. */
export class SharedStore extends Store {
  private readonly ownKeys: readonly Key[];

  constructor(
    private readonly host: SharedHost,
    serial: number,
    values: Values,
    readonly name: string,
  ) {
    const keys = Object.keys(values).map((key, index) => new Key(key, key, index, index, undefined));
    super(Object.values(values), serial, new Keyspace(new Map(keys.map((key) => [key.name, key]))));
    const derived = Object.keys(values).find((key) => values[key] instanceof Derivation);
    if (derived !== undefined) {
      throw new Error(
        `Key "${derived}" of ${this.label} cannot be derived. Derive it in the trees that read it.`,
      );
    }
    this.ownKeys = keys;
  }

  get gate(): Gate {
    return this.host;
  }

  get label(): string {
    return `shared board "${this.name}"`;
  }

  get keys(): readonly Key[] {
    return this.ownKeys;
  }

  keyById(id: string): Key | undefined {
    return this.blackboard.space.keys.get(id);
  }

  reportError(error: unknown, where: string): void {
    this.host.report(error, `${where} of ${this.label}`);
  }

  protected invalidate(): boolean {
    return false;
  }
}
