import { createPlugin, fromCrossJSON, toCrossJSON } from 'seroval';
import type { SerovalNode } from 'seroval';
import { checkFunction, describe, messageOf, refuse } from '../../internal.js';
import { DamagedData, entry } from './envelope.js';
import type { SavedError, Stored } from './schema.js';

/** Stores what is not plain data: class instances such as game entities, and functions. */
export interface Codec {
  /** Returns data that stands for the value, such as its id, or `undefined` for a value that it does not know. */
  encode(value: object): unknown;
  /** Returns the value for that data. It is called once for each value, however many keys held it. */
  decode(data: unknown): unknown;
}

const BUILT_INS = new Set<unknown>(
  [Object, Array, Map, Set, Date, RegExp, ArrayBuffer].map((type) => type.prototype),
);

function needsCodec(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value === 'function';
  const prototype = Object.getPrototypeOf(value);
  return (
    prototype !== null && !BUILT_INS.has(prototype) && !ArrayBuffer.isView(value) && !(value instanceof Error)
  );
}

function pluginFor(codec: Codec | undefined) {
  if (codec !== undefined) {
    checkFunction('codec.encode', codec.encode ?? null);
    checkFunction('codec.decode', codec.decode ?? null);
  }
  return createPlugin<object, { data: SerovalNode }>({
    tag: 'codec',
    test: needsCodec,
    skipPlainObjects: true,
    parse: {
      sync(value, context) {
        const data = codec?.encode(value);
        if (data !== undefined && data !== value) return { data: context.parse(data) };
        const what = typeof value === 'function' ? 'a function' : `an instance of ${value.constructor?.name}`;
        throw new TypeError(
          `it holds ${what}. ${codec ? 'Make the codec encode it' : 'Pass a codec that encodes it'}.`,
        );
      },
    },
    serialize: () => refuse('A value', 'stored as data', 'code'),
    deserialize(node, context) {
      if (codec === undefined) throw new MissingCodec();
      return codec.decode(context.deserialize(node.data)) as object;
    },
  });
}

class MissingCodec extends Error {
  override message = 'The data holds values that a codec encoded. Pass the same codec.';
}

/** What was first thrown, under the library's wrappers. */
function rootOf(error: unknown): unknown {
  const inner = (error as { cause?: unknown } | undefined)?.cause;
  return inner === undefined ? error : rootOf(inner);
}

/** Whether JSON keeps a value as it is. */
function isPlain(value: unknown): value is string | number | boolean | null {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  return value === null || typeof value === 'string' || typeof value === 'boolean';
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
  private readonly refs = new Map<unknown, number>();

  constructor(codec: Codec | undefined) {
    super();
    this.plugins = [pluginFor(codec)];
  }

  knows(value: unknown): boolean {
    return this.refs.has(value);
  }

  /** Stores a value as it is now, even if it has been stored before. */
  writeCopy(value: unknown, where: () => string): Stored {
    if (isPlain(value) || value === undefined) return this.write(value, where);
    return [this.pool.push([this.encode(value, where, new Map())]) - 1];
  }

  protected override encode(value: unknown, where: () => string, refs = this.refs): unknown {
    try {
      return toCrossJSON(value, { plugins: this.plugins, refs });
    } catch (cause) {
      const reason = typeof value === 'symbol' ? `it holds ${describe(value)}.` : messageOf(rootOf(cause));
      throw new TypeError(`Cannot save ${where()}: ${reason}`, { cause });
    }
  }
}

/** The values of a pool that a `ValueEncoder` filled. */
export function decodePool(pool: readonly unknown[], codec: Codec | undefined): unknown[] {
  const options = { plugins: [pluginFor(codec)], refs: new Map(), maxBase64Length: Number.MAX_SAFE_INTEGER };
  return pool.map((node, index) => {
    try {
      return Array.isArray(node)
        ? fromCrossJSON(node[0], { ...options, refs: new Map() })
        : fromCrossJSON(node as SerovalNode, options);
    } catch (cause) {
      const root = rootOf(cause);
      if (root instanceof MissingCodec) throw root;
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
