import { Queue } from '../../internal.js';
import type { Shown } from '../protocol.js';

/** The most characters of a value or a message that are shown. */
const MAX_TEXT = 1000;
const MAX_DEPTH = 20;
/** Turning a larger one into digits takes more than linear time. */
const MAX_BIGINT = 10n ** 300n;

/** A text, cut short if need be. */
export function clip(text: string, limit = MAX_TEXT): string {
  // Joining makes a copy, where a slice would keep the whole of a long text alive.
  return text.length <= limit ? text : [text.slice(0, limit), '…'].join('');
}

/** Writes one value, and stops when the text is long enough. It calls no getter, `toJSON` or `toString`. */
class Pen {
  text = '';
  isJson = true;
  private readonly ancestors: object[] = [];

  constructor(
    private readonly limit: number,
    private readonly wide: WeakMap<object, readonly string[]>,
  ) {}

  write(value: unknown): void {
    if (typeof value === 'string') this.text += JSON.stringify(value.slice(0, this.limit));
    else if (value === null || typeof value === 'boolean') this.text += value;
    else if (typeof value === 'number') {
      if (Object.is(value, -0)) this.mark('-0');
      else if (Number.isFinite(value)) this.text += value;
      else this.mark(String(value));
    } else if (typeof value === 'bigint')
      this.mark(value < MAX_BIGINT && value > -MAX_BIGINT ? `${value}n` : '[huge bigint]');
    else if (typeof value === 'symbol') this.mark(`Symbol(${clip(value.description ?? '', this.limit)})`);
    else if (value === undefined) this.mark('undefined');
    else if (this.ancestors.includes(value)) this.mark('[circular]');
    else if (this.ancestors.length === MAX_DEPTH) this.mark('…');
    else this.enter(value);
  }

  /** Writes what is not JSON. */
  private mark(text: string): void {
    this.text += text;
    this.isJson = false;
  }

  private enter(value: object): void {
    this.ancestors.push(value);
    try {
      this.object(value);
    } catch {
      // A proxy has thrown, or has been revoked.
      this.mark('[unreadable]');
    }
    this.ancestors.pop();
  }

  private object(value: object): void {
    if (typeof value === 'function') return this.mark(`[function ${this.nameOf(value)}]`);
    // To look into a queue is to copy it.
    if (value instanceof Queue)
      return value.size > this.limit ? this.mark(`Array(${value.size}) […]`) : this.object(value.items);
    const prototype: object | null = Object.getPrototypeOf(value);
    const type = prototype ? this.nameOf(ownValue(prototype, 'constructor')) : 'Object';
    if (Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value)) {
      const { length } = value as unknown[];
      if (type !== 'Array' || length > this.limit / 2) this.mark(`${type}(${length}) `);
      this.list('[', Array.prototype.keys.call(value), ']', (index) => this.property(value, index));
    } else if (value instanceof Map) {
      this.mark(`${type}(${value.size}) `);
      this.list('{', Map.prototype.entries.call(value), '}', ([key, item]) => {
        this.write(key);
        this.text += ' => ';
        this.write(item);
      });
    } else if (value instanceof Set) {
      this.mark(`${type}(${value.size}) `);
      this.list('{', Set.prototype.values.call(value), '}', (item) => this.write(item));
    } else if (value instanceof Date) this.mark(`Date(${Date.prototype.toJSON.call(value)})`);
    else if (value instanceof RegExp) this.mark(`/${clip(value.source, this.limit)}/${value.flags}`);
    else if (value instanceof Error) {
      this.mark(`${type}: `);
      this.write(ownValue(value, 'message') ?? '');
    } else this.fields(value, type, prototype !== null && Object.getPrototypeOf(prototype) !== null);
  }

  private fields(value: object, type: string, isInstance: boolean): void {
    if (isInstance || type !== 'Object') this.mark(`${type} `);
    // JavaScript lists all of an object's keys or none, so those of a very wide one are listed only once.
    const names = this.wide.get(value) ?? Object.keys(value);
    if (names.length > MAX_TEXT) this.wide.set(value, names.slice(0, MAX_TEXT));
    this.list('{', names, '}', (name) => {
      this.write(name);
      this.text += ': ';
      this.property(value, name);
    });
  }

  private list<T>(open: string, items: Iterable<T>, close: string, write: (item: T) => void): void {
    this.text += open;
    let separator = '';
    for (const item of items) {
      if (this.text.length > this.limit) return;
      this.text += separator;
      separator = ', ';
      write(item);
    }
    this.text += close;
  }

  private property(owner: object, name: PropertyKey): void {
    const descriptor = Object.getOwnPropertyDescriptor(owner, name);
    if (descriptor?.get) this.mark('[getter]');
    else this.write(descriptor?.value);
  }

  private nameOf(type: unknown): string {
    const name = typeof type === 'function' ? ownValue(type, 'name') : undefined;
    return typeof name === 'string' && name !== '' ? clip(name, 100) : '(anonymous)';
  }
}

const ownValue = (owner: object, name: string): unknown =>
  Object.getOwnPropertyDescriptor(owner, name)?.value;

/** Turns any value into bounded text. */
export type Show = (value: unknown, limit?: number) => Shown;

/** Makes a `Show`, which remembers the very wide objects that it meets. */
export function createShow(): Show {
  const wide = new WeakMap<object, readonly string[]>();
  return (value, limit = MAX_TEXT) => {
    const pen = new Pen(limit, wide);
    pen.write(value);
    return { text: clip(pen.text, limit), isEditable: pen.isJson && pen.text.length <= limit };
  };
}

/** What was thrown, as bounded text. */
export function showError(error: unknown, show: Show): string {
  try {
    if (typeof error === 'string') return clip(error);
    const message = ownValue(Object(error), 'message');
    if (typeof message === 'string') return clip(message);
  } catch {
    // `show` copes with a proxy that throws.
  }
  return show(error).text;
}
