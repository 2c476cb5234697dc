import type { Key } from '../blackboard/keys.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import type { CompiledTree } from '../tree/compiled-tree.js';
import { DamagedData, entry } from './records.js';
import type { TreeShape } from './records.js';

/** A tree's paths and keys. */
export function shapeOf({ name, nodes, keys }: CompiledTree): TreeShape {
  return {
    name,
    nodes: nodes.map((node) => [
      node.parent?.rank ?? -1,
      node.segment,
      node.spec.kind,
      // One that a reload is taking out has been told to stop, so it must not live on in any tree.
      node.isRemoved ? 'retired' : (node.phase ?? null),
      node.guards.length,
    ]),
    keys: keys.map(({ id }) => id),
  };
}

/** Which nodes and keys of a saved tree live on in today's. A node does if its path, kind and phase are the same. */
export class TreeMatch {
  /** By saved position. */
  private readonly nodes: (CompiledNode | undefined)[];
  readonly keys: readonly (Key | undefined)[];
  /** By saved position, the saved positions of the children. */
  readonly children: readonly number[][];
  /** Whether the two trees have the same shape. */
  readonly isExact: boolean;

  constructor(
    readonly saved: TreeShape,
    readonly tree: CompiledTree,
  ) {
    const { nodes } = saved;
    this.isExact = JSON.stringify(nodes) === JSON.stringify(shapeOf(tree).nodes);
    this.keys = saved.keys.map((id) => tree.keyById(id));
    this.children = nodes.map(() => []);
    this.nodes = nodes.map(() => undefined);
    for (const [index, [parent]] of nodes.entries()) {
      if (parent >= index || (parent < 0 && index > 0))
        throw new DamagedData(`node ${index} of tree "${saved.name}" has no parent.`);
      this.children[parent]?.push(index);
    }
    entry(nodes, 0, 'node');
    const pairs: [number, CompiledNode | undefined][] = [[0, tree.root]];
    for (const [index, node] of pairs) for (const pair of this.pair(index, node)) pairs.push(pair);
  }

  node(index: number): CompiledNode | undefined {
    return entry(this.nodes, index, 'node');
  }

  /** The path that a saved node had. */
  pathOf(index: number): string {
    const segments: string[] = [];
    for (let at = index; at >= 0; at = this.parentOf(at))
      segments.push(entry(this.saved.nodes, at, 'node')[1]);
    return segments.reverse().join('/');
  }

  parentOf(index: number): number {
    return this.saved.nodes[index]![0];
  }

  /** Matches two nodes if they fit, and then returns their children that may. */
  private pair(index: number, node: CompiledNode | undefined): [number, CompiledNode | undefined][] {
    const [, segment, kind, role] = this.saved.nodes[index]!;
    if (node?.segment !== segment || node.spec.kind !== kind || (node.phase ?? null) !== role) return [];
    const bySegment = new Map(node.children.map((child) => [child.segment, child]));
    const children = this.children[index]!;
    const heirs = children.map((child) => bySegment.get(this.saved.nodes[child]![1]));
    const keepsOrdinals =
      heirs.length === node.children.length && heirs.every((heir, at) => !heir || heir.ordinal === at);
    // What such a node remembers of its children would no longer fit, so it counts as replaced.
    if (!keepsOrdinals && !(node.phases ?? node.spec.order ?? reconsiders(node))) return [];
    this.nodes[index] = node;
    return children.map((child, at) => [child, heirs[at]]);
  }
}

/** Whether a node chooses among its children afresh whenever something changes. */
export function reconsiders({ spec }: CompiledNode): boolean {
  return spec.chooses === true && spec.onChange !== undefined && spec.order === undefined;
}
