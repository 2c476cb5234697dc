import type { Cause } from '../api/events.js';
import { PriorityQueue } from '../support/priority-queue.js';
import type { CompiledNode } from '../tree/compiled-node.js';

/** The nodes of one agent that wait to start or resume, which they do in the order of the tree. */
export class StartQueue {
  private readonly nodes = new PriorityQueue<CompiledNode>();
  /** Still in the heap, but to be skipped. */
  private readonly withdrawn = new Set<CompiledNode>();
  private readonly causes = new Map<CompiledNode, Cause>();
  /** The sizes of those two, which are nearly always 0. */
  private withdrawnCount = 0;
  private causeCount = 0;

  get isEmpty(): boolean {
    return this.nodes.size === 0;
  }

  add(node: CompiledNode, cause: Cause | undefined): void {
    if (this.withdrawnCount > 0 && this.withdrawn.delete(node)) this.withdrawnCount--;
    else this.nodes.add(node);
    if (cause !== undefined) this.causeCount = this.causes.set(node, cause).size;
  }

  withdraw(node: CompiledNode): void {
    this.withdrawnCount = this.withdrawn.add(node).size;
  }

  /** The next node, or `undefined` if that one has been withdrawn. */
  take(): CompiledNode | undefined {
    const node = this.nodes.take();
    if (this.withdrawnCount === 0 || !this.withdrawn.delete(node)) return node;
    this.withdrawnCount--;
    this.takeCause(node);
    return undefined;
  }

  /** Why a node that has just been taken starts. */
  takeCause(node: CompiledNode): Cause | undefined {
    const cause = this.causeCount > 0 ? this.causes.get(node) : undefined;
    if (cause !== undefined && this.causes.delete(node)) this.causeCount--;
    return cause;
  }
}
