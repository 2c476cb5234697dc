import type { Key } from '../blackboard/keys.js';
import { PriorityQueue } from '../support/priority-queue.js';
import type { CompiledGuard } from '../tree/compiled-node.js';

/** Dirty guards of one agent, outer ones first (R4), and the written keys that made them so. */
export class Changes {
  readonly guards = new PriorityQueue<CompiledGuard>();
  /** The keys are noted only while somebody listens for causes. Mostly there is one. */
  firstKey: Key | undefined = undefined;
  /** With their positions in the order of writing. */
  private laterKeys: Map<Key, number> | undefined = undefined;

  get keys(): Key[] {
    return this.firstKey ? [this.firstKey, ...(this.laterKeys?.keys() ?? [])] : [];
  }

  get hasOneKey(): boolean {
    return this.firstKey !== undefined && this.laterKeys === undefined;
  }

  addKey(key: Key): void {
    if ((this.firstKey ??= key) === key || this.laterKeys?.has(key)) return;
    (this.laterKeys ??= new Map()).set(key, this.laterKeys.size + 1);
  }

  /** Those of some keys that have been written, in the order of their writing. */
  written(keys: readonly Key[]): Key[] {
    const positionOf = (key: Key) => (key === this.firstKey ? 0 : (this.laterKeys?.get(key) ?? -1));
    return keys.filter((key) => positionOf(key) >= 0).sort((a, b) => positionOf(a) - positionOf(b));
  }

  clearKeys(): void {
    this.firstKey = this.laterKeys = undefined;
  }
}
