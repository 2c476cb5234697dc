import type { QueueEntry } from '../api/blackboard.js';

/** A change to a queue. A push first takes as many items as it needs to stay within its bound. */
export type QueueChange =
  | readonly ['push', item: unknown, max: number]
  | readonly ['take']
  | readonly ['putBack', item: unknown, time: number];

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
    if (this.head > this.size) {
      this.slots = this.entries;
      this.head = 0;
    }
    return entry;
  }

  private putBack(entry: QueueEntry): void {
    if (this.head > 0) this.slots[--this.head] = entry;
    else this.slots.unshift(entry);
  }
}
