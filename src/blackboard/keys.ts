import { cloneDeepWith } from 'es-toolkit/object';
import { describe, suggestion } from '../support/checks.js';
import type { Values } from '../api/blackboard.js';

/** The name of the keys that the kernel makes for its own use. */
export const HIDDEN = '(hidden)';

/** One key of a tree or a shared board. Its value lives in a slot of each store that has the key. */
export class Key {
  /** For a derived key: works its value out, reading the other keys through `reader`. */
  derive: ((reader: KeyReader) => unknown) | undefined = undefined;

  constructor(
    readonly name: string,
    /** Unique in its tree and stable, unlike the slot. */
    readonly id: string,
    /** Its position among the keys of its tree or board. */
    readonly index: number,
    readonly slot: number,
    readonly initial: unknown,
  ) {}

  /** Whether each store needs a copy of the default to itself. */
  get hasMutableDefault(): boolean {
    return !Object.isFrozen(this.initial) && typeof this.initial === 'object';
  }

  /** The default, copied so that no two agents share it. What is frozen is shared. */
  freshDefault(): unknown {
    if (!this.hasMutableDefault) return this.initial;
    // Most are empty queues, and there is one for each spawn.
    if (Array.isArray(this.initial) && this.initial.length === 0) return [];
    return cloneDeepWith(this.initial, (part) => (Object.isFrozen(part) ? part : this.copyOfInstance(part)));
  }

  /** Leaves all but two kinds of object to be copied field by field. */
  private copyOfInstance(part: { clone?: unknown }): unknown {
    if (typeof part.clone === 'function') return part.clone();
    const type: unknown = Object.getPrototypeOf(part)?.constructor;
    if (type === Object || type === Array || !/this\.#/.test(String(type))) return undefined;
    throw new TypeError(
      `The default of key "${this.name}" has private fields, so it cannot be copied for each agent. ` +
        'Give it a clone() method, freeze it to share it, or pass it at spawn.',
    );
  }
}

/** Where a view takes its values from. */
export interface KeyReader {
  read(key: Key): unknown;
}

const READER = Symbol('reader');

type View = Values & { [READER]: KeyReader };

/** The keys that can be named at some point of a tree, or on a shared board. */
export class Keyspace {
  /** Its views share these, and so their shape. */
  private getters: PropertyDescriptorMap | undefined = undefined;
  private views: WeakMap<KeyReader, Values> | undefined = undefined;
  /** The same keys again: every write looks one up, and an object is quicker at that than a `Map`. */
  private readonly byName: Record<PropertyKey, Key | undefined>;

  /** A scope holds only what it adds, so that many scopes over many keys stay small. */
  constructor(
    private readonly own: ReadonlyMap<string, Key>,
    private readonly outer?: Keyspace,
  ) {
    this.byName = Object.setPrototypeOf(Object.fromEntries(own), null);
  }

  get keys(): ReadonlyMap<string, Key> {
    return this.outer ? new Map([...this.outer.keys, ...this.own]) : this.own;
  }

  key(name: PropertyKey): Key {
    return this.byName[name] ?? this.find(name) ?? this.refuse(name);
  }

  /** A key that can be written. */
  writable(name: PropertyKey): Key {
    const key = this.key(name);
    if (key.derive !== undefined)
      throw new Error(`Key "${key.name}" is derived. Write the keys that it is made from.`);
    return key;
  }

  /** An object with a getter for each key; the same one each time for the same reader. */
  viewFor(reader: KeyReader): Values {
    const views = (this.views ??= new WeakMap());
    if (!views.has(reader))
      views.set(reader, this.view(reader, Object.prototype, (this.getters ??= gettersOf(this.keys))));
    return views.get(reader)!;
  }

  /**
   * A view on which reading an unknown key throws, where a misspelling would read `undefined` for ever.
   * A scope's inherits from the one outside it.
   */
  strictView(reader: KeyReader, viewOf: (outer: Keyspace) => Values): Values {
    const get = (base: object, name: PropertyKey): unknown =>
      typeof name === 'symbol' || name in base || name === 'then' || name === 'toJSON'
        ? Reflect.get(base, name)
        : this.key(name);
    return this.view(reader, this.outer ? viewOf(this.outer) : new Proxy({}, { get }), gettersOf(this.own));
  }

  private view(reader: KeyReader, prototype: object, getters: PropertyDescriptorMap): Values {
    return Object.defineProperties(Object.create(prototype, { [READER]: { value: reader } }), getters);
  }

  private find(name: PropertyKey): Key | undefined {
    return this.byName[name] ?? this.outer?.find(name);
  }

  private refuse(name: PropertyKey): never {
    const nearest = suggestion(name, this.keys.keys());
    throw new Error(
      `Unknown blackboard key ${describe(name)}.${nearest} A key exists only if it has a default.`,
    );
  }
}

function gettersOf(keys: ReadonlyMap<string, Key>): PropertyDescriptorMap {
  const getters: PropertyDescriptorMap = Object.create(null);
  for (const [name, key] of keys) {
    getters[name] = {
      enumerable: true,
      get(this: View) {
        return key.derive === undefined ? this[READER].read(key) : key.derive(this[READER]);
      },
      set() {
        throw new TypeError(`Key "${name}" cannot be assigned. Use blackboard.set("${name}", value).`);
      },
    };
  }
  getters[Symbol.for('nodejs.util.inspect.custom')] = {
    value(this: View) {
      return { ...this };
    },
  };
  return getters;
}
