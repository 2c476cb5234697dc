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
  connect<K extends keyof B>(
    key: K,
    source: Observable<B[K]>,
    options?: SensorOptions<B[K], StatusKey<B>>,
  ): Subscription;
  /** Feeds a sensor into several keys. Each reading is one patch of those keys, and so is the fallback. */
  connect<K extends keyof B>(
    keys: readonly K[],
    source: Observable<Partial<Pick<B, NoInfer<K>>>>,
    options?: SensorOptions<Partial<Pick<B, NoInfer<K>>>, StatusKey<B>>,
  ): Subscription;
}

/** A blackboard that belongs to a world, for agents to share. `W` is what they may write to it. */
export interface SharedBoard<B, W = B> extends Blackboard<B> {
  /** Pushes to the own queue of each agent that shares this board and has the key. Returns how many took the item. */
  broadcast(key: string, item: unknown, options?: PushOptions): number;
  /** Takes it out of `world.boards`, and ends its sensors and streams. Agents that share it keep its keys. */
  destroy(): void;
  /** Never set: it only carries the types. */
  readonly _types?: Writers<W>;
}

/** A blackboard with any keys. */
export type AnyBlackboard = Pick<Blackboard<object>, 'values'>;

/** A board that an agent with the keys `B` can share: a key that both have is of one type, since both write it. */
export interface BoardFor<B> {
  readonly values: Readonly<Partial<B>> & object;
  /** Never set: it only carries the types. */
  readonly _types?: Writers<B> & object;
}

/** The keys that a tree file adds have no types, and ask nothing of a board. */
type Writers<B> = { [K in keyof B]?: (value: string extends K ? never : B[K]) => void };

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

/** A sensor has given no value yet, is giving values, has gone silent, or has failed, ended or been disconnected. */
export type SensorStatus = 'waiting' | 'live' | 'stale' | 'dead';

/** The keys that can hold a `SensorStatus`. */
export type StatusKey<B> = { [K in keyof B]-?: SensorStatus extends B[K] ? K : never }[keyof B];

/** What happens when a sensor cannot be believed. It needs a `fallback`, a `status` or both. */
export type SensorOptions<T, Status = never> = {
  /** Written when the sensor errors, completes, goes stale or is disconnected. */
  fallback?: T;
  /** Another key, which is given the sensor's `SensorStatus`. */
  status?: Status;
  /** The sensor is stale after this long with no value, counted from `connect` at first. */
  staleAfter?: number;
} & ({ fallback: T } | { status: Status });

/** A sensor for each of some keys, with or without options. */
export type KeySensors<B> = {
  [K in keyof B]?: Observable<B[K]> | ({ source: Observable<B[K]> } & SensorOptions<B[K], StatusKey<B>>);
};

/** One sensor for several keys. */
export type PatchSensor<B> = { keys: readonly (keyof B)[]; source: Observable<Partial<B>> } & (
  SensorOptions<Partial<B>, StatusKey<B>> | { staleAfter?: never; fallback?: never; status?: never }
);

/** Sensors by key, or a list of those and of sensors for several keys. */
export type Sensors<B> = KeySensors<B> | readonly (KeySensors<B> | PatchSensor<B>)[];
