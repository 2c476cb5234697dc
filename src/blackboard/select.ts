import { Observable } from 'rxjs';
import type { Subscriber } from 'rxjs';
import type { Key, KeyReader, Keyspace } from './keys.js';
import { withRealItems } from './queue.js';
import type { KeyObserver, Store } from './store.js';
import type { Values } from '../api/blackboard.js';

/** One subscriber's hold on some keys of a store. */
abstract class Selection implements KeyObserver, KeyReader {
  private readonly keys = new Set<string>();

  constructor(
    protected readonly store: Store,
    protected readonly subscriber: Subscriber<unknown>,
  ) {}

  abstract begin(): void;
  abstract changed(touched: boolean): void;
  abstract next(value: unknown): void;

  read(key: Key): unknown {
    if (!this.subscriber.closed) {
      this.store.attach().observe(key.id, this);
      this.keys.add(key.id);
    }
    return this.store.readAndFollow(key);
  }

  release(): void {
    for (const id of this.keys) this.store.attach().unobserve(id, this);
    this.keys.clear();
  }

  /** Completes behind the values that are still on their way. */
  complete(): void {
    this.release();
    this.store.engine.notify({ next: () => this.subscriber.complete() }, undefined);
  }
}

class KeySelection extends Selection {
  constructor(
    store: Store,
    subscriber: Subscriber<unknown>,
    private readonly key: Key,
  ) {
    super(store, subscriber);
  }

  begin(): void {
    this.next(withRealItems(this.read(this.key)));
  }

  changed(): void {
    this.store.engine.notify(this, this.store.read(this.key));
  }

  next(value: unknown): void {
    this.subscriber.next(value);
  }
}

class Projection extends Selection {
  private last: unknown;
  private isDue = false;
  private wasTouched = false;

  constructor(
    store: Store,
    subscriber: Subscriber<unknown>,
    private readonly space: Keyspace,
    private readonly project: (bb: Values) => unknown,
  ) {
    super(store, subscriber);
    // Equal to no result, so the first one is emitted.
    this.last = this;
  }

  begin(): void {
    this.next();
  }

  changed(touched: boolean): void {
    this.wasTouched ||= touched;
    if (!this.isDue) this.store.engine.notify(this, undefined);
    this.isDue = true;
  }

  next(): void {
    const { wasTouched, last, subscriber } = this;
    if (subscriber.closed) return;
    this.isDue = this.wasTouched = false;
    this.release();
    try {
      this.last = this.evaluate();
    } catch (error) {
      return subscriber.error(error);
    }
    // After a `touch`, the same object may hold something new.
    const mayDiffer = wasTouched && typeof last === 'object' && last !== null;
    if (mayDiffer || !Object.is(last, this.last)) subscriber.next(this.last);
  }

  /** It borrows the store's own view, since making one takes time for every key. */
  private evaluate(): unknown {
    const attachments = this.store.attach();
    const outer = attachments.tracker;
    attachments.tracker = this;
    try {
      return withRealItems(this.project(this.space.viewFor(attachments)));
    } finally {
      attachments.tracker = outer;
    }
  }
}

/** A key, or a function of keys, as an Observable that completes with its store. */
export function select(
  store: Store,
  space: Keyspace,
  what: Key | ((bb: Values) => unknown),
): Observable<unknown> {
  return new Observable((subscriber) => {
    const selection =
      typeof what === 'function'
        ? new Projection(store, subscriber, space, what)
        : new KeySelection(store, subscriber, what);
    const selections = (store.attach().selections ??= new Set());
    store.engine.batch(() => {
      selection.begin();
      if (store.closed) selection.complete();
      else selections.add(selection);
      subscriber.add(() => {
        selection.release();
        selections.delete(selection);
      });
    });
  });
}
