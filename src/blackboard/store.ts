import { Subscription } from 'rxjs';
import { isSame } from '../support/values.js';
import type { Key, KeyReader, Keyspace } from './keys.js';
import type { Values } from './types.js';

/** What a store needs of its world. */
export interface Gate {
  /** Begins a call into the world. If it returns true the call is the outermost, and must `leave`. */
  enter(): boolean;
  /** Lets the world settle. */
  leave(): void;
  batch(call: () => void): void;
  /** Delivers a value once the running hook or observer has returned, in the order of these calls (R4). */
  notify<T>(receiver: Receiver<T>, value: T): void;
}

/** Takes what `Gate.notify` delivers. */
export interface Receiver<T = unknown> {
  next(value: T): void;
}

/** A subscriber of `select`. */
export interface KeyObserver extends Receiver {
  /** Called as the key is written. */
  changed(value: unknown, touched: boolean): void;
}

/** Stands in a slot for a value that several stores share. */
export class Cell {
  /** The stores that may want to hear of a change. One that does not is dropped until it reads again. */
  private dependents = new Map<Store, Key>();
  private inOrder = true;
  private lastSerial = -1;

  constructor(
    readonly owner: Store,
    readonly key: Key,
    public value: unknown,
  ) {}

  addDependent(store: Store, key: Key): void {
    if (this.dependents.has(store)) return;
    this.dependents.set(store, key);
    if (store.serial < this.lastSerial) this.inOrder = false;
    else this.lastSerial = store.serial;
  }

  removeDependent(store: Store): void {
    this.dependents.delete(store);
  }

  /** Agents hear of it in the order in which they were spawned, whatever they have read since. */
  announce(touched: boolean): void {
    if (!this.inOrder)
      this.dependents = new Map([...this.dependents].sort(([a], [b]) => a.serial - b.serial));
    this.inOrder = true;
    for (const [store, key] of this.dependents) {
      if (!store.changed(key, this.value, touched)) this.dependents.delete(store);
    }
  }
}

/** What a store has only once somebody has subscribed to it, connected a sensor or asked for a view. */
export class Attachments {
  readonly observers = new Map<Key, Set<KeyObserver>>();
  readonly views = new Map<Keyspace, Values>();
  /** Ends with the store. */
  readonly lifetime = new Subscription();
}

/** The values of an agent or of a shared board, and who hears when they change. */
export abstract class Store implements KeyReader {
  /** False until a slot holds a `Cell`, which spares most reads the check. */
  hasCells = false;
  closed = false;
  attachments: Attachments | undefined = undefined;

  constructor(
    readonly slots: unknown[],
    /** Rises with each store that a world makes. */
    readonly serial: number,
  ) {}

  abstract get gate(): Gate;
  /** Names the store in error messages. */
  abstract get label(): string;
  abstract get keys(): readonly Key[];
  abstract reportError(error: unknown, where: string): void;
  /** Tells the guards that have read a key of its change. Returns whether there were any. */
  protected abstract invalidate(key: Key): boolean;

  attach(): Attachments {
    return (this.attachments ??= new Attachments());
  }

  cellOf(key: Key): Cell | undefined {
    if (!this.hasCells) return undefined;
    const content = this.slots[key.slot];
    return content instanceof Cell ? content : undefined;
  }

  read(key: Key): unknown {
    const cell = this.cellOf(key);
    return cell === undefined ? this.slots[key.slot] : cell.value;
  }

  /** Reads a key for a guard or an observer, which must hear of its next change. */
  readWatched(key: Key): unknown {
    this.cellOf(key)?.addDependent(this, key);
    return this.read(key);
  }

  write(key: Key, value: unknown): void {
    const cell = this.cellOf(key);
    if (isSame(cell === undefined ? this.slots[key.slot] : cell.value, value)) return;
    if (cell === undefined) this.slots[key.slot] = value;
    else cell.value = value;
    this.announce(key, false);
  }

  announce(key: Key, touched: boolean): void {
    const { gate } = this;
    const outermost = gate.enter();
    const cell = this.cellOf(key);
    if (cell === undefined) this.changed(key, this.slots[key.slot], touched);
    else cell.announce(touched);
    if (outermost) gate.leave();
  }

  /** Returns whether anybody here cared. */
  changed(key: Key, value: unknown, touched: boolean): boolean {
    const observers = this.attachments?.observers.get(key);
    if (observers !== undefined) for (const observer of observers) observer.changed(value, touched);
    return this.invalidate(key) || observers !== undefined;
  }

  /** The cell behind a key, made if this is the first time that the key is shared. */
  share(key: Key): Cell {
    let cell = this.cellOf(key);
    if (cell === undefined) {
      cell = new Cell(this, key, this.slots[key.slot]);
      this.link(key, cell);
      cell.addDependent(this, key);
    }
    return cell;
  }

  link(key: Key, cell: Cell): void {
    this.slots[key.slot] = cell;
    this.hasCells = true;
  }

  /** Ends the store's sensors and streams. Its values can still be read. */
  close(): void {
    this.closed = true;
    this.attachments?.lifetime.unsubscribe();
    if (this.hasCells) for (const key of this.keys) this.cellOf(key)?.removeDependent(this);
  }
}
