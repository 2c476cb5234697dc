import type { Observable, Subscription } from 'rxjs';

/** Typed keys and their values. Each key is also an Observable, and guards subscribe to those they read. */
export interface Blackboard<B> {
  /** A live, read-only view of every key. */
  readonly values: Readonly<B>;
  get<K extends keyof B>(key: K): B[K];
  /** An unknown key throws, naming the nearest known one. The same value again does nothing, except that an object's guards are read again. */
  set<K extends keyof B>(key: K, value: B[K]): void;
  /** Writes several keys, which leads to one decision. */
  patch(values: Partial<B>): void;
  /** Announces that a key's value was changed in place. */
  touch(key: keyof B): void;
  /** Appends to a queue key: one whose value is an array. Returns false if the queue is full and refuses the item. */
  push<K extends keyof B>(key: K, item: ItemOf<B[K]>, options?: PushOptions): boolean;
  /** The current value, then each change. Completes when the owner is destroyed. */
  select<K extends keyof B>(key: K): Observable<B[K]>;
  /** The current result, then each new one. It subscribes to the keys that `project` reads. */
  select<T>(project: (bb: Readonly<B>) => T): Observable<T>;
  /** Feeds a sensor into a key until unsubscribed or the owner is gone. */
  connect<K extends keyof B>(key: K, source: Observable<B[K]>, options?: SensorOptions<B[K]>): Subscription;
}

/** A blackboard that belongs to a world, for agents to share. */
export interface SharedBoard<B> extends Blackboard<B> {
  /** Takes it out of `world.boards`, and ends its sensors and streams. Agents that share it keep its keys. */
  destroy(): void;
}

/** A blackboard with any keys. */
export type AnyBlackboard = Pick<Blackboard<object>, 'values'>;

/** Keys and values, where their types are not known. */
export type Values = Record<string, unknown>;

/** The items of an array. */
export type ItemOf<T> = T extends readonly (infer Item)[] ? Item : never;

/** A bound on a queue. */
export interface PushOptions {
  /** How many items it may hold. Default: any number. */
  max?: number;
  /** What a full queue gives up: the item being pushed (default), or its oldest. */
  drop?: 'newest' | 'oldest';
}

/** What a key reads when its sensor cannot be believed. */
export interface SensorOptions<T> {
  /** Written when the sensor errors, completes, goes stale or is disconnected. */
  fallback: T;
  /** The sensor is stale after this long with no value, counted from `connect` at first. */
  staleAfter?: number;
}

/** A sensor for each of some keys, with or without a fallback. */
export type Sensors<B> = {
  [K in keyof B]?: Observable<B[K]> | ({ source: Observable<B[K]> } & SensorOptions<B[K]>);
};
