import { createPlugin } from 'seroval';
import type { SerovalNode } from 'seroval';
import { checkFunction, describe, messageOf, refuse } from '../../internal.js';
import { ERRORS, VIEWS } from './built-ins.js';
import type { BuiltIn } from './built-ins.js';
import type { FrozenDefaults } from './frozen-defaults.js';

// What seroval would refuse, or would change without a word, is stored as a tag and other data.

/** Stores what a copy cannot stand for: game entities, class instances and functions. */
export interface Codec {
  /**
   * Returns data that stands for the value, such as its id, or `undefined` for a value that it does not know.
   * It is asked about every object, plain objects and arrays too.
   */
  encode(value: object): unknown;
  /** Returns the value for that data. It is called once for each value, however many keys held it. */
  decode(data: unknown): unknown;
}

/** Refuses a codec that lacks either function. */
export function checkCodec(codec: Codec | undefined): void {
  if (codec === undefined) return;
  checkFunction('codec.encode', codec?.encode ?? null);
  checkFunction('codec.decode', codec.decode ?? null);
}

/** The data is sound, but the codec or a default that it needs is missing, or the codec has thrown. */
export class LoadFault extends Error {}

/** The data of each tag. */
interface Tags {
  codec: unknown;
  /** A frozen default with a copy of it, and one that could not be copied. */
  default: [copy: unknown, ...path: string[]];
  path: string[];
  /** seroval's own form ends at a million elements. */
  view: [type: string, buffer: ArrayBuffer, offset: number, length: number];
  /** seroval's own form drops `lastIndex`, and is written for patterns that it then refuses to read. */
  regexp: [source: string, flags: string, lastIndex: number];
  /** seroval's own form makes every property enumerable. The blank error comes first, so a field can refer to it. */
  error: [blank: Error, fields: Record<string, unknown>, ...notEnumerable: string[]];
  /** Version 1 wrote this for a buffer of another realm. */
  buffer: ArrayBuffer;
}

/** What seroval is given in place of a value. */
export class Tagged<Tag extends keyof Tags = keyof Tags> {
  constructor(
    readonly tag: Tag,
    readonly data: Tags[Tag],
  ) {}
}

/** How a built-in is stored, if seroval cannot take it as it is. */
export function substituteFor(value: object, type: BuiltIn): object | undefined {
  if (type === Array) return undefined;
  if (ArrayBuffer.isView(value)) {
    const { length = value.byteLength } = value as { length?: number };
    return new Tagged('view', [type.name, value.buffer as ArrayBuffer, value.byteOffset, length]);
  }
  if (type === RegExp) {
    const { source, flags, lastIndex } = value as RegExp;
    return new Tagged('regexp', [source, flags, lastIndex]);
  }
  if (type !== Object && ERRORS.includes(type)) {
    const names = Object.getOwnPropertyNames(value);
    const fields = Object.fromEntries(names.map((name) => [name, Reflect.get(value, name)]));
    const hidden = names.filter((name) => !Object.prototype.propertyIsEnumerable.call(value, name));
    return new Tagged('error', [Object.create(type.prototype), fields, ...hidden]);
  }
  if (type === ArrayBuffer && (value as { resizable?: boolean }).resizable)
    throw new TypeError('it holds a resizable ArrayBuffer, which would come back with a fixed length.');
  const prototype = Object.getPrototypeOf(value);
  if (prototype === type.prototype || prototype === null) return undefined;

  const copy = copyIntoThisRealm(value, type);
  if (Object.isExtensible(value)) return copy;
  if (Object.isFrozen(value)) return Object.freeze(copy);
  return Object.isSealed(value) ? Object.seal(copy) : Object.preventExtensions(copy);
}

function copyIntoThisRealm(value: object, type: BuiltIn): object {
  if (type === Map) return new Map(value as Map<unknown, unknown>);
  if (type === Set) return new Set(value as Set<unknown>);
  if (type === Date) return new Date(value as Date);
  if (type === Object) return { ...value };
  const buffer = new ArrayBuffer((value as ArrayBuffer).byteLength);
  new Uint8Array(buffer).set(new Uint8Array(value as ArrayBuffer));
  return buffer;
}

function plugin<Tag extends keyof Tags>(tag: Tag, read: (data: Tags[Tag]) => unknown) {
  return createPlugin<Tagged, { data: SerovalNode }>({
    tag,
    test: (value) => value instanceof Tagged && value.tag === tag,
    parse: { sync: ({ data }, context) => ({ data: context.parse(data) }) },
    serialize: () => refuse('A value', 'stored as data', 'code'),
    deserialize: (node, context) => read(context.deserialize(node.data) as Tags[Tag]) as Tagged,
  });
}

function readView([type, buffer, offset, length]: Tags['view']): ArrayBufferView {
  const View = VIEWS.find(({ name }) => name === type);
  // Given a number for a buffer, the constructor would allocate that much.
  if (!View || typeof buffer !== 'object') throw new TypeError(`it is no ${describe(type)}`);
  return new View(buffer, offset, length);
}

function readError([error, fields, ...hidden]: Tags['error']): Error {
  for (const name of Object.getOwnPropertyNames(error)) Reflect.deleteProperty(error, name);
  for (const [name, value] of Object.entries(fields)) {
    const enumerable = !hidden.includes(name);
    Object.defineProperty(error, name, { value, enumerable, writable: true, configurable: true });
  }
  return error;
}

function decode(codec: Codec | undefined, data: unknown): unknown {
  if (!codec) throw new LoadFault('The data holds values that a codec encoded. Pass the same codec.');
  try {
    return codec.decode(data);
  } catch (cause) {
    throw new LoadFault(`The codec cannot decode ${describe(data)}: ${messageOf(cause)}`, { cause });
  }
}

function readPath(defaults: FrozenDefaults | undefined, path: string[]): unknown {
  const [tree, ...steps] = path;
  const what = `the default at "${steps.join('.')}" of tree "${tree}"`;
  const found = defaults ? defaults.at(path) : Symbol(what);
  if (found !== undefined) return found;
  throw new LoadFault(
    `The data needs ${what}, which could not be copied. Pass that tree in "trees", with a frozen default there.`,
  );
}

/** What seroval needs in order to write and read the tags. Without `defaults`, a frozen default is read as its copy. */
export function pluginsFor(codec: Codec | undefined, defaults: FrozenDefaults | undefined) {
  return [
    plugin('codec', (data) => decode(codec, data)),
    plugin('default', ([copy, ...path]) => defaults?.equalTo(copy, path, codec) ?? copy),
    plugin('path', (path) => readPath(defaults, path)),
    plugin('view', readView),
    plugin('regexp', ([source, flags, lastIndex]) => Object.assign(new RegExp(source, flags), { lastIndex })),
    plugin('error', readError),
    plugin('buffer', (buffer) => buffer),
  ];
}
