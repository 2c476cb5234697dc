import { refuse } from '../support/checks.js';
import type { Key } from './keys.js';
import { Queue } from './queue.js';
import type { Store } from './store.js';

/** Stands in a slot for a value that several stores share, or that is used as a queue. */
export class Cell {
  /** The other stores that may want to hear of a change. One that does not is dropped until it reads again. */
  private dependents: Map<Store, Key> | undefined = undefined;
  private inOrder = true;
  private lastSerial = -1;

  constructor(
    readonly owner: Store,
    public key: Key,
    /** The value, or the `Queue` that makes it. */
    public content: unknown,
  ) {}

  get value(): unknown {
    return this.content instanceof Queue ? this.content.items : this.content;
  }

  /** The value as a queue. Items that were set rather than pushed count as pushed `now`. */
  asQueue(now: number): Queue {
    const { content } = this;
    if (content instanceof Queue) return content;
    checkQueue(this.key, content);
    return (this.content = new Queue(content.map((item) => ({ item, time: now }))));
  }

  addDependent(store: Store, key: Key): void {
    if (store === this.owner || this.dependents?.has(store)) return;
    (this.dependents ??= new Map()).set(store, key);
    if (store.serial < this.lastSerial) this.inOrder = false;
    else this.lastSerial = store.serial;
  }

  removeDependent(store: Store): void {
    this.dependents?.delete(store);
    store.noteDropped();
  }

  /** Agents hear of it in the order in which they were spawned, whatever they have read since. */
  announce(touched: boolean): void {
    const { owner, key } = this;
    if (owner.cellOf(key) === this) owner.changed(key, touched);
    if (this.dependents === undefined) return;
    if (!this.inOrder)
      this.dependents = new Map([...this.dependents].sort(([a], [b]) => a.serial - b.serial));
    this.inOrder = true;
    this.dependents.forEach((theirs, store) => store.changed(theirs, touched) || this.removeDependent(store));
  }
}

/** Refuses a value that cannot be a queue's. */
export function checkQueue(key: Key, value: unknown): asserts value is unknown[] {
  if (!Array.isArray(value)) refuse(`Key "${key.name}" is used as a queue, so its value`, 'an array', value);
}
