import { Subscription } from 'rxjs';
import type { SchedulerLike } from 'rxjs';
import type { QueueEntry } from '../api/blackboard.js';
import { isSame } from '../support/values.js';
import { Board } from './board.js';
import { Cell, checkQueue } from './cell.js';
import type { Key, KeyReader, Keyspace } from './keys.js';
import { Queue } from './queue.js';
import type { QueueChange } from './queue.js';

/** How a key has been changed. */
export type Change = 'set' | 'touch' | QueueChange;

/** Hears of each write before anything reacts to it. */
export interface WriteTap {
  wrote(store: Store, key: Key, change: Change): void;
}

/** What a store needs of its world. */
export interface Gate {
  readonly now: number;
  readonly tap: WriteTap | undefined;
  readonly scheduler: SchedulerLike;
  /** Counts reads that subscribe to nothing. A guard that makes one, of some other board, has to be polled. */
  plainReads: number;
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
  changed(touched: boolean): void;
}

/** What a store has only once somebody has subscribed to it, connected a sensor or asked for its `values`. */
class Attachments implements KeyReader {
  /** By key id, which outlasts a reload. */
  observers: Map<string, Set<KeyObserver>> | undefined = undefined;
  /** Ends with the store. */
  readonly lifetime = new Subscription();

  constructor(private readonly store: Store) {}

  observe(id: string, observer: KeyObserver): void {
    const observers = (this.observers ??= new Map<string, Set<KeyObserver>>());
    observers.set(id, (observers.get(id) ?? new Set()).add(observer));
  }

  unobserve(id: string, observer: KeyObserver): void {
    const others = this.observers?.get(id);
    if (others?.delete(observer) && others.size === 0) this.observers!.delete(id);
  }

  /** For `blackboard.values`. */
  read(key: Key): unknown {
    this.store.gate.plainReads++;
    return this.store.read(key);
  }
}

/** Facts about a store. */
export const enum StoreFlag {
  /** A slot holds a `Cell`, or the keys have been replaced. Until then, reads are spared those checks. */
  Indirect = 1 << 0,
  Closed = 1 << 1,
}

/** The values of an agent or of a shared board, and who hears when they change. */
export abstract class Store implements KeyReader {
  /** First, so that a write finds all that it needs of a store close together in memory. */
  readonly blackboard: Board;
  /** `StoreFlag`s, and above them the subclass's own. */
  flags = 0;
  attachments: Attachments | undefined = undefined;
  /** As bits, by index, some keys that it is known to follow: finding it among a crowd of dependents is slow. */
  private following = 0;

  constructor(
    public slots: unknown[],
    /** Rises with each store that a world makes. */
    readonly serial: number,
    space: Keyspace,
  ) {
    this.blackboard = new Board(this, space);
  }

  abstract get gate(): Gate;
  /** Names the store in error messages. */
  abstract get label(): string;
  abstract get keys(): readonly Key[];
  abstract keyById(id: string): Key | undefined;
  abstract reportError(error: unknown, where: string): void;
  /** Tells the guards that have read a key of its change. Returns whether there were any. */
  protected abstract invalidate(key: Key): boolean;

  get closed(): boolean {
    return (this.flags & StoreFlag.Closed) !== 0;
  }

  attach(): Attachments {
    return (this.attachments ??= new Attachments(this));
  }

  cellOf(key: Key): Cell | undefined {
    return this.flags & StoreFlag.Indirect ? this.findCell(key) : undefined;
  }

  private findCell(key: Key): Cell | undefined {
    if (this.keys[key.index] !== key) return this.forward(key);
    const content = this.slots[key.slot];
    return content instanceof Cell ? content : undefined;
  }

  read(key: Key): unknown {
    const cell = this.cellOf(key);
    return cell === undefined ? this.slots[key.slot] : cell.value;
  }

  /** Makes sure that this store hears of a key's next change, for a guard or an observer that reads it. */
  follow(key: Key): void {
    const bit = key.index < 30 && this.keys[key.index] === key ? 1 << key.index : 0;
    if (this.following & bit) return;
    this.cellOf(key)?.addDependent(this, this.successorOf(key) ?? key);
    this.following |= bit;
  }

  /** A cell has dropped it, or another has taken that one's place. */
  noteDropped(): void {
    this.following = 0;
  }

  /** A key's value, or the queue that would make it. */
  content(key: Key): unknown {
    const cell = this.cellOf(key);
    return cell === undefined ? this.slots[key.slot] : cell.content;
  }

  /** The length of a queue key, without making its array. */
  queueSize(key: Key): number {
    const content = this.content(key);
    if (content instanceof Queue) return content.size;
    checkQueue(key, content);
    return content.length;
  }

  /** Changes a queue key. */
  alterQueue(key: Key, change: QueueChange): QueueEntry | undefined {
    const { now } = this.gate;
    const taken = this.promote(key).asQueue(now).apply(change, now);
    this.announce(key, change);
    return taken;
  }

  write(key: Key, value: unknown): void {
    const cell = this.cellOf(key);
    if (isSame(cell === undefined ? this.slots[key.slot] : cell.value, value)) return;
    if (cell === undefined) this.slots[key.slot] = value;
    else cell.content = value;
    this.announce(key, 'set');
  }

  touch(key: Key): void {
    const cell = this.cellOf(key);
    // It is the array that was changed in place, not the queue behind it.
    if (cell !== undefined) cell.content = cell.value;
    this.announce(key, 'touch');
  }

  private successorOf(key: Key): Key | undefined {
    return this.keys[key.index] === key ? key : this.keyById(key.id);
  }

  /** Sensors, subscribers and work from before a reload still hold the old keys. One that is gone leads nowhere. */
  private forward(old: Key): Cell {
    const key = this.successorOf(old);
    return key === undefined ? new Cell(this, old, old.freshDefault()) : this.promote(key);
  }

  private announce(key: Key, change: Change): void {
    const { gate } = this;
    const touched = change === 'touch';
    const outermost = gate.enter();
    gate.tap?.wrote(this, key, change);
    const cell = this.cellOf(key);
    if (cell === undefined) this.changed(key, touched);
    else cell.announce(touched);
    if (outermost) gate.leave();
  }

  /** Returns whether anybody here cared. */
  changed(key: Key, touched: boolean): boolean {
    const observers = this.attachments?.observers?.get(key.id);
    if (observers !== undefined) for (const observer of observers) observer.changed(touched);
    return this.invalidate(key) || observers !== undefined;
  }

  /** The cell behind a key, made if this is the first time that the key needs one. */
  promote(key: Key): Cell {
    let cell = this.cellOf(key);
    if (cell === undefined) {
      cell = new Cell(this, key, this.slots[key.slot]);
      this.link(key, cell);
    }
    return cell;
  }

  link(key: Key, cell: Cell): void {
    this.slots[key.slot] = cell;
    this.flags |= StoreFlag.Indirect;
    this.noteDropped();
  }

  /** Ends the store's sensors and streams. Its values can still be read. */
  close(): void {
    this.flags |= StoreFlag.Closed;
    this.attachments?.lifetime.unsubscribe();
    if (this.flags & StoreFlag.Indirect) for (const key of this.keys) this.cellOf(key)?.removeDependent(this);
  }
}
