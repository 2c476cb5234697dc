import type { Key, KeyReader, Keyspace } from './keys.js';

/** Stands among a tree's defaults for a key that is worked out from the others, or polled. */
export class Derivation {
  /** `space` has the keys that it may read, and `key` is its own. */
  constructor(readonly read: (reader: KeyReader, space: Keyspace, key: Key) => unknown) {
    Object.freeze(this);
  }
}
