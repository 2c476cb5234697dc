/** An item, with the world time at which it was pushed. */
export interface QueueEntry<T = unknown> {
  readonly item: T;
  readonly time: number;
}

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

  push(entry: QueueEntry): void {
    this.slots.push(entry);
    this.array = undefined;
  }

  take(): QueueEntry | undefined {
    if (this.size === 0) return undefined;
    const entry = this.slots[this.head];
    this.slots[this.head++] = this.array = undefined;
    if (this.head > this.size) {
      this.slots = this.entries;
      this.head = 0;
    }
    return entry;
  }

  putBack(entry: QueueEntry): void {
    if (this.head > 0) this.slots[--this.head] = entry;
    else this.slots.unshift(entry);
    this.array = undefined;
  }
}
