import { createPlugin } from 'seroval';
import type { SerovalNode } from 'seroval';
import { checkFunction, describe, messageOf, refuse } from '../../internal.js';

// What seroval would refuse, or would change without a word, is stored or refused here.

/** Stores what is not plain data: class instances such as game entities, and functions. */
export interface Codec {
  /** Returns data that stands for the value, such as its id, or `undefined` for a value that it does not know. */
  encode(value: object): unknown;
  /** Returns the value for that data. It is called once for each value, however many keys held it. */
  decode(data: unknown): unknown;
}

/** The data is sound, but the codec is missing or has thrown. */
export class CodecFault extends Error {}

const VIEWS: readonly (new (buffer: ArrayBuffer, offset: number, length: number) => ArrayBufferView)[] = [
  DataView,
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
];
const ERRORS = [
  Error,
  AggregateError,
  EvalError,
  RangeError,
  ReferenceError,
  SyntaxError,
  TypeError,
  URIError,
];

/** A subclass of one of these is a class like any other: stored as its base, it would lose its methods. */
const BUILT_INS = new Set<unknown>([
  null,
  ...[Object, Map, Set, Date, RegExp, ArrayBuffer, ...VIEWS, ...ERRORS].map((type) => type.prototype),
]);

const instanceOf = (value: object): string => `an instance of ${value.constructor?.name || 'a class'}`;

/** The numbers that seroval gives to the values it meets, which makes this the one place that sees them all. */
export class Refs extends Map<unknown, number> {
  /** `unfinished` has the values whose codec data is being stored. */
  constructor(private readonly unfinished: ReadonlySet<unknown>) {
    super();
  }

  override get(value: unknown): number | undefined {
    if (!this.unfinished.has(value)) return super.get(value);
    throw new TypeError(
      `the codec's data for ${instanceOf(value as object)} leads back to that instance. Encode the link as an id.`,
    );
  }

  override set(value: unknown, id: number): this {
    if (typeof value === 'symbol')
      throw new TypeError(`it holds ${describe(value)}, and no symbol can be stored.`);
    const object = value as object;
    const prototype = Object.getPrototypeOf(object);
    if (Array.isArray(object) && !Array.isArray(prototype)) {
      throw new TypeError(
        `it holds ${instanceOf(object)}, and no subclass of Array can be stored. Use an array, or a class that holds one.`,
      );
    }
    if (prototype === Object.prototype || prototype === null) {
      for (const key of Object.getOwnPropertySymbols(object)) {
        if (Object.prototype.propertyIsEnumerable.call(object, key))
          throw new TypeError(`it has the property ${String(key)}, and no symbol can be stored.`);
      }
    }
    return super.set(value, id);
  }
}

/** Stores some objects as other data. `encode` is given what stores that data. */
function plugin<Value extends object, Data>(
  tag: string,
  test: (value: object) => boolean,
  encode: (value: Value, store: (data: Data) => SerovalNode) => SerovalNode,
  decode: (data: Data) => unknown,
) {
  return createPlugin<object, { data: SerovalNode }>({
    tag,
    test: (value) => test(value as object),
    skipPlainObjects: true,
    parse: { sync: (value, context) => ({ data: encode(value as Value, (data) => context.parse(data)) }) },
    serialize: () => refuse('A value', 'stored as data', 'code'),
    deserialize: (node, context) => decode(context.deserialize(node.data) as Data) as object,
  });
}

/** seroval's own form ends at a million elements. */
const views = plugin<ArrayBufferView, [type: string, buffer: ArrayBuffer, offset: number, length: number]>(
  'view',
  ArrayBuffer.isView,
  (view, store) => {
    const { length = view.byteLength } = view as { length?: number };
    return store([view.constructor.name, view.buffer as ArrayBuffer, view.byteOffset, length]);
  },
  ([type, buffer, offset, length]) => {
    const View = VIEWS.find(({ name }) => name === type);
    // Given a number for a buffer, the constructor would allocate that much.
    if (!View || typeof buffer !== 'object') throw new TypeError(`it is no ${describe(type)}`);
    return new View(buffer, offset, length);
  },
);

/** seroval's own form drops `lastIndex`, and is written for patterns that it then refuses to read. */
const patterns = plugin<RegExp, [source: string, flags: string, lastIndex: number]>(
  'regexp',
  (value) => value instanceof RegExp,
  ({ source, flags, lastIndex }, store) => store([source, flags, lastIndex]),
  ([source, flags, lastIndex]) => Object.assign(new RegExp(source, flags), { lastIndex }),
);

/** Under jest, a typed array's buffer is no instance of the global `ArrayBuffer`, the only kind that seroval knows. */
const foreignBuffers = plugin<ArrayBuffer, ArrayBuffer>(
  'buffer',
  (value) =>
    !(value instanceof ArrayBuffer) && Object.prototype.toString.call(value) === '[object ArrayBuffer]',
  (buffer, store) => {
    const copy = new ArrayBuffer(buffer.byteLength);
    new Uint8Array(copy).set(new Uint8Array(buffer));
    return store(copy);
  },
  (buffer) => buffer,
);

function instances(codec: Codec | undefined, unfinished: Set<unknown>) {
  return plugin<object, unknown>(
    'codec',
    (value) => !BUILT_INS.has(Object.getPrototypeOf(value)),
    (value, store) => {
      const data = codec?.encode(value);
      if (data === undefined || data === value) {
        const what = typeof value === 'function' ? 'a function' : instanceOf(value);
        throw new TypeError(
          `it holds ${what}. ${codec ? 'Make the codec encode it' : 'Pass a codec that encodes it'}.`,
        );
      }
      unfinished.add(value);
      try {
        return store(data);
      } finally {
        unfinished.delete(value);
      }
    },
    (data) => {
      if (!codec) throw new CodecFault('The data holds values that a codec encoded. Pass the same codec.');
      try {
        return codec.decode(data);
      } catch (cause) {
        throw new CodecFault(`The codec cannot decode ${describe(data)}: ${messageOf(cause)}`, { cause });
      }
    },
  );
}

/** What seroval needs in order to write and read every value. To write, share `unfinished` with the `Refs`. */
export function pluginsFor(codec: Codec | undefined, unfinished = new Set<unknown>()) {
  if (codec !== undefined) {
    checkFunction('codec.encode', codec?.encode ?? null);
    checkFunction('codec.decode', codec.decode ?? null);
  }
  return [foreignBuffers, instances(codec, unfinished), views, patterns];
}
