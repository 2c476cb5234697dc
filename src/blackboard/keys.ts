import { cloneDeepWith } from 'es-toolkit';
import { describe, suggestion } from '../support/checks.js';
import type { Values } from '../api/blackboard.js';

/** The name of the keys that the runtime makes for its own use. */
export const HIDDEN = '(hidden)';

/** One key of a tree or a shared board. Its value lives in a slot of each store that has the key. */
export class Key {
  /** For a derived key: computes its value, reading the other keys through `reader`. */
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

  /** Uses `clone()` if there is one, and throws for private fields. `undefined` means: copy field by field. */
  private copyOfInstance(part: { clone?: unknown }): unknown {
    if (typeof part.clone === 'function') return part.clone();
    if (!hasPrivateFields(part)) return undefined;
    throw new TypeError(
      `The default of key "${this.name}" has private fields, so it cannot be copied for each agent. ` +
        'Give it a clone() method, freeze it to share it, or pass it at spawn.',
    );
  }
}

/** No API lists private fields, so this looks at the source of the object's class and of its base classes. */
function hasPrivateFields(value: object): boolean {
  const prototype: object | null = Object.getPrototypeOf(value);
  if (prototype === null || prototype === Object.prototype || prototype === Array.prototype) return false;
  return /this\.#/.test(String(prototype.constructor)) || hasPrivateFields(prototype);
}

/** Where a view takes its values from. */
export interface KeyReader {
  read(key: Key): unknown;
}

const READER = Symbol('reader');
const SPACE = Symbol('space');
const INSPECT = Symbol.for('nodejs.util.inspect.custom');
/** Many scopes over many keys would otherwise take quadratic time to give each its getters. */
const MAX_GETTERS_IN_SCOPE = 256;

type View = Values & { [READER]: KeyReader; [SPACE]?: Keyspace };

/** The keys that can be named at some point of a tree, or on a shared board. */
export class Keyspace {
  /** All views share these getters, and so have the same shape in V8. */
  private getters: PropertyDescriptorMap | undefined = undefined;
  private views: WeakMap<KeyReader, Values> | undefined = undefined;
  /** The same keys again: every write looks one up, and an object is quicker at that than a `Map`. */
  private readonly byName: Record<PropertyKey, Key | undefined>;

  /** How many keys it has, at most. */
  private readonly size: number;

  /** A scope holds only what it adds, so that many scopes over many keys stay small. */
  constructor(
    private readonly own: ReadonlyMap<string, Key>,
    readonly outer?: Keyspace,
  ) {
    this.size = own.size + (outer?.size ?? 0);
    this.byName = Object.setPrototypeOf(Object.fromEntries(own), null);
  }

  get keys(): ReadonlyMap<string, Key> {
    if (this.outer === undefined) return this.own;
    const layers = [this.own];
    for (let space: Keyspace | undefined = this.outer; space; space = space.outer) layers.push(space.own);
    return new Map(layers.reverse().flatMap((layer) => [...layer]));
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

  /** An object with a property for each key; the same one each time for the same reader. */
  viewFor(reader: KeyReader): Values {
    const views = (this.views ??= new WeakMap());
    if (!views.has(reader)) {
      const isLarge = this.outer !== undefined && this.size > MAX_GETTERS_IN_SCOPE;
      const view = isLarge
        ? this.proxyView(reader)
        : this.view(reader, Object.prototype, (this.getters ??= gettersOf(this.keys)));
      views.set(reader, view);
    }
    return views.get(reader)!;
  }

  /**
   * A view on which reading an unknown key throws, where a misspelling would read `undefined` for ever. A scope's
   * view inherits from the outer scope's.
   */
  strictView(reader: KeyReader, outerView: Values | undefined): Values {
    const get = (base: object, name: PropertyKey): unknown =>
      typeof name === 'symbol' || name in base || name === 'then' || name === 'toJSON'
        ? Reflect.get(base, name)
        : this.key(name);
    return this.view(reader, outerView ?? new Proxy({}, { get }), gettersOf(this.own));
  }

  private view(reader: KeyReader, prototype: object, getters: PropertyDescriptorMap): Values {
    const view = Object.create(prototype, { [READER]: { value: reader }, [SPACE]: { value: this } });
    return Object.defineProperties(view, getters);
  }

  /** Slower to read than getters, but it costs nothing to make. */
  private proxyView(reader: KeyReader): Values {
    const describeKey = (name: PropertyKey) => {
      const key = this.find(name);
      return key && { value: readKey(reader, key), enumerable: true, configurable: true };
    };
    return new Proxy(Object.create({ [INSPECT]: inspectView }), {
      get: (base, name) => (this.find(name) ? describeKey(name)!.value : base[name]),
      set: (_, name) => refuseAssignment(String(name)),
      has: (base, name) => this.find(name) !== undefined || name in base,
      ownKeys: () => [...this.keys.keys()],
      getOwnPropertyDescriptor: (_, name) => describeKey(name),
    });
  }

  find(name: PropertyKey): Key | undefined {
    let key = this.byName[name];
    for (let space = this.outer; key === undefined && space; space = space.outer) key = space.byName[name];
    return key;
  }

  private refuse(name: PropertyKey): never {
    const nearest = suggestion(name, this.keys.keys());
    throw new Error(
      `Unknown blackboard key ${describe(name)}.${nearest} A key exists only if it has a default.`,
    );
  }
}

const readKey = (reader: KeyReader, key: Key): unknown =>
  key.derive === undefined ? reader.read(key) : key.derive(reader);

/** The same as `(bb) => bb[name]`, which V8 cannot make fast for a name that is known only at run time. */
export function keyGetter(name: string): (bb: Values) => unknown {
  let space: Keyspace | undefined;
  let key: Key | undefined;
  return (bb) => {
    const view = bb as View;
    if (view[SPACE] !== space) key = (space = view[SPACE])?.find(name);
    return key === undefined ? bb[name] : readKey(view[READER], key);
  };
}

function refuseAssignment(name: string): never {
  throw new TypeError(`Key "${name}" cannot be assigned. Use blackboard.set("${name}", value).`);
}

function inspectView(this: Values): Values {
  return { ...this };
}

function gettersOf(keys: ReadonlyMap<string, Key>): PropertyDescriptorMap {
  const getters: PropertyDescriptorMap = Object.create(null);
  for (const [name, key] of keys) {
    getters[name] = {
      enumerable: true,
      get:
        key.derive === undefined
          ? function (this: View) {
              return this[READER].read(key);
            }
          : function (this: View) {
              return key.derive!(this[READER]);
            },
      set: () => refuseAssignment(name),
    };
  }
  getters[INSPECT] = { value: inspectView };
  return getters;
}
