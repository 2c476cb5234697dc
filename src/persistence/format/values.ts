import { fromCrossJSON, SerovalDepthLimitError, SerovalError, toCrossJSON } from 'seroval';
import type { SerovalNode } from 'seroval';
import { messageOf } from '../../internal.js';
import { DamagedData, entry } from './envelope.js';
import { CodecFault, pluginsFor, Refs } from './plugins.js';
import type { Codec } from './plugins.js';
import type { SavedError, Stored } from './schema.js';

export type { Codec };

/** How deep objects may nest. Each level is three in the stored form, and `JSON.stringify` must get through that. */
const MAX_DEPTH = 500;
/** seroval counts what the innermost object holds as a level too. */
const depthLimit = MAX_DEPTH + 1;

/** What was first thrown, under the library's wrappers. */
function rootOf(error: unknown): unknown {
  return error instanceof SerovalError && error.cause !== undefined ? rootOf(error.cause) : error;
}

function cannotSave(where: string, cause: unknown): TypeError {
  const root = rootOf(cause);
  if (root instanceof SerovalDepthLimitError) {
    return new TypeError(
      `Cannot save ${where}: it nests more than ${MAX_DEPTH} objects deep. Link a long chain or a graph by ids.`,
    );
  }
  const path = (cause as SerovalError).path?.join('.');
  return new TypeError(`Cannot save ${where}${path ? `, at ${path}` : ''}: ${messageOf(root)}`, {
    cause: root,
  });
}

/** Whether JSON keeps a value as it is. */
function isPlain(value: unknown): value is string | number | boolean | null {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  return value === null || typeof value === 'string' || typeof value === 'boolean';
}

/** Whether a value is equal only to itself, so that no stored copy could stand for it. */
export function hasIdentity(value: unknown): boolean {
  return value !== null && ['object', 'function', 'symbol'].includes(typeof value);
}

/** Turns values into their stored form. The base class pools them as they are, for use in the same process. */
export class ValueWriter {
  readonly pool: unknown[] = [];

  /** `where` names the value's place, should it be impossible to store. */
  write(value: unknown, where: () => string): Stored {
    if (isPlain(value)) return value;
    return value === undefined ? [] : [this.pool.push(this.encode(value, where)) - 1];
  }

  /** Only the name and message: errors often hold sockets and the like. */
  writeError(error: unknown): SavedError {
    if (error instanceof Error) return { thrown: error.message, name: error.name };
    return { thrown: isPlain(error) ? error : messageOf(error) };
  }

  protected encode(value: unknown, _where: () => string): unknown {
    return value;
  }
}

/** Pools values as JSON data. One that is written twice is stored once, and is one value again when read. */
export class ValueEncoder extends ValueWriter {
  private readonly plugins;
  private readonly unfinished = new Set<unknown>();
  private readonly refs = new Refs(this.unfinished);

  constructor(codec: Codec | undefined) {
    super();
    this.plugins = pluginsFor(codec, this.unfinished);
  }

  knows(value: unknown): boolean {
    return this.refs.has(value);
  }

  /** Stores a value as it is now, even if it has been stored before. */
  writeCopy(value: unknown, where: () => string): Stored {
    if (isPlain(value) || value === undefined) return this.write(value, where);
    return [this.pool.push([this.encode(value, where, new Refs(this.unfinished))]) - 1];
  }

  protected override encode(value: unknown, where: () => string, refs = this.refs): unknown {
    try {
      const node = toCrossJSON(value, { plugins: this.plugins, refs, depthLimit });
      // Its unused fields are `undefined`, which is no JSON, and which some databases refuse.
      return JSON.parse(JSON.stringify(node));
    } catch (cause) {
      throw cannotSave(where(), cause);
    }
  }
}

/** The values of a pool that a `ValueEncoder` filled. */
export function decodePool(pool: readonly unknown[], codec: Codec | undefined): unknown[] {
  const options = {
    plugins: pluginsFor(codec),
    refs: new Map(),
    depthLimit,
    maxBase64Length: Number.MAX_SAFE_INTEGER,
  };
  return pool.map((node, index) => {
    try {
      return Array.isArray(node)
        ? fromCrossJSON(node[0], { ...options, refs: new Map() })
        : fromCrossJSON(node as SerovalNode, options);
    } catch (cause) {
      const root = rootOf(cause);
      if (root instanceof CodecFault) throw root;
      throw new DamagedData(`value ${index} cannot be read (${messageOf(root)}).`, { cause });
    }
  });
}

/** The value that a stored form stands for. */
export function readValue(stored: Stored, pool: readonly unknown[]): unknown {
  if (!Array.isArray(stored)) return stored;
  return stored.length === 0 ? undefined : entry(pool, stored[0]!, 'value');
}

/** Something like what was thrown. */
export function readError({ thrown, name }: SavedError): unknown {
  if (name === undefined) return thrown;
  return Object.defineProperty(new Error(String(thrown)), 'name', {
    value: name,
    configurable: true,
    writable: true,
  });
}
