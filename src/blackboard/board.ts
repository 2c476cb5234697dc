import type { Observable, Subscription } from 'rxjs';
import { checkObject, refuse } from '../support/checks.js';
import { isStream, Sink } from '../support/streams.js';
import type { Keyspace } from './keys.js';
import { select } from './select.js';
import type { Store } from './store.js';
import type { Blackboard, Values } from './types.js';

/** The public face of a store: its keys by name, as seen from one point of a tree. */
export class Board implements Blackboard<Values> {
  constructor(
    readonly store: Store,
    readonly space: Keyspace,
  ) {}

  get values(): Values {
    const { views } = this.store.attach();
    if (!views.has(this.space)) views.set(this.space, this.space.view(this.store));
    return views.get(this.space)!;
  }

  get(name: string): unknown {
    return this.store.read(this.space.key(name));
  }

  set(name: string, value: unknown): void {
    if (this.store.closed) this.refuseWrite(name);
    this.store.write(this.space.key(name), value);
  }

  patch(values: Values): void {
    checkObject('The argument of patch', values);
    const names = Object.keys(values);
    // All or nothing.
    for (const name of names) this.space.key(name);
    this.store.gate.batch(() => names.forEach((name) => this.set(name, values[name])));
  }

  touch(name: string): void {
    if (this.store.closed) this.refuseWrite(name);
    this.store.announce(this.space.key(name), true);
  }

  select<T>(what: string | ((bb: Values) => T)): Observable<T> {
    return select(
      this.store,
      this.space,
      typeof what === 'function' ? what : this.space.key(what),
    ) as Observable<T>;
  }

  connect(name: string, source: Observable<unknown>): Subscription {
    const { store } = this;
    const key = this.space.key(name);
    if (store.closed) this.refuseWrite(name);
    if (!isStream(source)) refuse(`The sensor for key "${name}"`, 'an Observable', source);
    const error = (cause: unknown) => store.reportError(cause, `the sensor for key "${name}"`);
    const sink = new Sink({ next: (value) => store.write(key, value), error, teardownError: error });
    if (store.closed) sink.unsubscribe();
    else store.attach().lifetime.add(sink);
    return sink.listen(source);
  }

  protected refuseWrite(name: string): void {
    throw new Error(
      `Cannot write key "${name}": ${this.store.label} is destroyed. Stop writing to it, or spawn a new one.`,
    );
  }
}

/** The board that a hook gets. Its code may go on after the agent is destroyed, and its writes count (L4). */
export class HookBoard extends Board {
  protected override refuseWrite(): void {}
}
