import type { Key } from '../blackboard/keys.js';
import { Queue } from '../blackboard/queue.js';
import type { CompiledNode } from '../tree/compiled-node.js';

/** What has happened, on one impulse, to an agent that keeps restarting nodes (R7). */
export class RestartLog {
  /** By the node that runs its children again; `undefined` for restarts of the root. */
  readonly counts = new Map<CompiledNode | undefined, number>();
  readonly nodes = new Set<CompiledNode>();
  readonly keys = new Set<Key>();
  private readonly shortest = new Map<Key, number>();

  /** A list, set or map that is shorter than it has ever been is progress, and cannot be so for ever. */
  noteWrite(key: Key, value: unknown): void {
    this.keys.add(key);
    const size = Array.isArray(value)
      ? value.length
      : value instanceof Set || value instanceof Map || value instanceof Queue
        ? value.size
        : Infinity;
    if (size >= (this.shortest.get(key) ?? Infinity)) return;
    this.shortest.set(key, size);
    this.counts.clear();
  }
}
