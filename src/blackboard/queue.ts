import type { QueueEntry } from '../api/blackboard.js';

/** A change to a queue. A push first takes as many items as it needs to stay within its bound. */
export type QueueChange =
  | readonly ['push', item: unknown, max: number]
  | readonly ['take']
  | readonly ['putBack', item: unknown, time: number];

/** Copying a queue of up to this many items is quicker than reading it through a proxy. */
const SHORT = 64;
const QUEUE = Symbol('queue');

/**
 * What is behind a queue key. Readers see an array that never changes, but it is made only when one asks,
 * so pushing and taking cost the same however long the queue is.
 */
export class Queue {
  private head = 0;
  private array: readonly unknown[] | undefined = undefined;

  constructor(private slots: (QueueEntry | undefined)[]) {}

  get size(): number {
    return this.slots.length - this.head;
  }

  get entries(): QueueEntry[] {
    return this.slots.slice(this.head) as QueueEntry[];
  }

  get items(): readonly unknown[] {
    return (this.array ??= this.entries.map(({ item }) => item));
  }

  /** The items, for a guard. One that looks only at the length or at a few items has no array made for it. */
  get lazyItems(): readonly unknown[] {
    if (this.array !== undefined || this.size <= SHORT) return this.items;
    return new Proxy([], {
      get: (_, name) => {
        if (name === QUEUE) return this;
        if (name === 'length') return this.size;
        const index = typeof name === 'string' ? Number(name) : NaN;
        return index >= 0 ? this.slots[this.head + index]?.item : Reflect.get(this.items, name);
      },
      has: (_, name) => name in this.items,
      ownKeys: () => Reflect.ownKeys(this.items),
      getOwnPropertyDescriptor: (_, name) => Reflect.getOwnPropertyDescriptor(this.items, name),
    });
  }

  /** Returns the entry that a `take` took. */
  apply([kind, item, number]: QueueChange, now: number): QueueEntry | undefined {
    this.array = undefined;
    if (kind === 'take') return this.take();
    if (kind === 'putBack') this.putBack({ item, time: number });
    else {
      while (this.size >= number) this.take();
      this.slots.push({ item, time: now });
    }
    return undefined;
  }

  private take(): QueueEntry | undefined {
    if (this.size === 0) return undefined;
    const entry = this.slots[this.head];
    this.slots[this.head++] = undefined;
    if (this.head > 2 * this.size) this.leaveRoom(0);
    return entry;
  }

  private putBack(entry: QueueEntry): void {
    if (this.head === 0) this.leaveRoom(this.size + 1);
    this.slots[--this.head] = entry;
  }

  /** Moves the items, so that there are so many free slots in front of them. */
  private leaveRoom(room: number): void {
    const { entries } = this;
    this.slots =
      room === 0 ? entries : new Array<QueueEntry | undefined>(room).fill(undefined).concat(entries);
    this.head = room;
  }
}

/** The real array in place of `lazyItems`, for a value that outlasts the call which read it. */
export function withRealItems(value: unknown): unknown {
  return Array.isArray(value) ? ((value as { [QUEUE]?: Queue })[QUEUE]?.items ?? value) : value;
}
