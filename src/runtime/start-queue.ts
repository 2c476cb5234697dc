import type { Cause } from '../api/events.js';
import { PriorityQueue } from '../support/priority-queue.js';
import type { CompiledNode } from '../tree/compiled-node.js';

/** The nodes of one agent that wait to start or resume, which they do in the order of the tree. */
export class StartQueue {
  private readonly nodes = new PriorityQueue<CompiledNode>();
  /** Still in the heap, but to be skipped. */
  private readonly withdrawn = new Set<CompiledNode>();
  private withdrawnCount = 0;
  /** The first node that was given a cause. There is seldom a second. */
  private firstCaused: CompiledNode | undefined = undefined;
  private firstCause: Cause | undefined = undefined;
  private laterCauses: Map<CompiledNode, Cause> | undefined = undefined;

  get isEmpty(): boolean {
    return this.nodes.size === 0;
  }

  add(node: CompiledNode, cause: Cause | undefined): void {
    if (this.withdrawnCount > 0 && this.withdrawn.delete(node)) this.withdrawnCount--;
    else this.nodes.add(node);
    if (cause !== undefined) this.keepCause(node, cause);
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
    if (node !== this.firstCaused) return this.laterCauses === undefined ? undefined : this.takeLater(node);
    this.firstCaused = undefined;
    return this.firstCause;
  }

  private keepCause(node: CompiledNode, cause: Cause): void {
    if (this.firstCaused === undefined && this.laterCauses === undefined) this.firstCaused = node;
    if (this.firstCaused === node) this.firstCause = cause;
    else (this.laterCauses ??= new Map()).set(node, cause);
  }

  private takeLater(node: CompiledNode): Cause | undefined {
    const cause = this.laterCauses!.get(node);
    this.laterCauses!.delete(node);
    if (this.laterCauses!.size === 0) this.laterCauses = undefined;
    return cause;
  }
}
