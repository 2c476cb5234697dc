import type { Observable, Subscription } from 'rxjs';

/** Typed keys and their values. Each key is also an Observable, and guards subscribe to those they read. */
export interface Blackboard<B> {
  /** A live, read-only view of every key. */
  readonly values: Readonly<B>;
  get<K extends keyof B>(key: K): B[K];
  /** An unknown key throws, naming the nearest known one. Writing the same value does nothing. */
  set<K extends keyof B>(key: K, value: B[K]): void;
  /** Writes several keys, which leads to one decision. */
  patch(values: Partial<B>): void;
  /** Announces that a key's value was changed in place. */
  touch(key: keyof B): void;
  /** The current value, then each change. Completes when the owner is destroyed. */
  select<K extends keyof B>(key: K): Observable<B[K]>;
  /** The current result, then each new one. It subscribes to the keys that `project` reads. */
  select<T>(project: (bb: Readonly<B>) => T): Observable<T>;
  /** Feeds a sensor into a key until unsubscribed or the owner is gone. */
  connect<K extends keyof B>(key: K, source: Observable<B[K]>): Subscription;
}

/** A blackboard with any keys. */
export type AnyBlackboard = Pick<Blackboard<object>, 'values'>;

/** Keys and values, where their types are not known. */
export type Values = Record<string, unknown>;
