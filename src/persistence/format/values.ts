import { fromCrossJSON, SerovalDepthLimitError, SerovalError, toCrossJSON } from 'seroval';
import type { SerovalNode } from 'seroval';
import { DamagedData, isPlain, messageOf, ValueWriter } from '../../internal.js';
import type { Stored, Tables } from '../../internal.js';
import { CodecFault, pluginsFor, Refs } from './plugins.js';
import type { Codec } from './plugins.js';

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

/** Tables whose pool a `ValueEncoder` filled, with the values themselves in it. */
export function decodeTables(tables: Tables, codec: Codec | undefined): Tables {
  const options = {
    plugins: pluginsFor(codec),
    refs: new Map(),
    depthLimit,
    maxBase64Length: Number.MAX_SAFE_INTEGER,
  };
  const pool = tables.pool.map((node, index) => {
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
  return { ...tables, pool };
}
