import type { TreeNode } from '../../protocol.js';

/** The shape of a tree, less what is folded away. */
export class Outline {
  readonly children: number[][];
  readonly depths: number[] = [];
  /** The nodes that show, in reading order. */
  readonly visible: number[];

  constructor(
    readonly nodes: readonly TreeNode[],
    readonly folded: ReadonlySet<number> = new Set(),
  ) {
    this.children = nodes.map(() => []);
    nodes.forEach(({ parent }, node) => {
      this.children[parent]?.push(node);
      this.depths[node] = (this.depths[parent] ?? -1) + 1;
    });
    this.visible = this.inOrder((node) => this.shownChildren(node));
  }

  /** Every node in reading order, or those that `childrenOf` leads to. */
  inOrder(childrenOf = (node: number): readonly number[] => this.children[node]!): number[] {
    const [order, pending] = [[] as number[], [0]];
    for (let node; (node = pending.pop()) !== undefined;) {
      order.push(node);
      for (const child of childrenOf(node).toReversed()) pending.push(child);
    }
    return order;
  }

  isParent(node: number): boolean {
    return this.children[node]!.length > 0;
  }

  shownChildren(node: number): readonly number[] {
    return this.folded.has(node) ? [] : this.children[node]!;
  }

  ancestorsOf(node: number): number[] {
    const ancestors = [];
    for (let at = this.nodes[node]!.parent; at >= 0; at = this.nodes[at]!.parent) ancestors.push(at);
    return ancestors;
  }

  toggled(node: number): Outline {
    const folded = new Set(this.folded);
    if (!folded.delete(node) && this.isParent(node)) folded.add(node);
    return new Outline(this.nodes, folded);
  }

  revealing(node: number): Outline {
    if (this.visible.includes(node)) return this;
    const folded = new Set(this.folded);
    for (const ancestor of this.ancestorsOf(node)) folded.delete(ancestor);
    return new Outline(this.nodes, folded);
  }

  /** With just those branches folded that pass the test. It is the same outline if they already are. */
  folding(shouldFold: (node: number) => boolean): Outline {
    const folded = [...this.nodes.keys()].filter(
      (node) => node > 0 && this.isParent(node) && shouldFold(node),
    );
    const isSame = folded.length === this.folded.size && folded.every((node) => this.folded.has(node));
    return isSame ? this : new Outline(this.nodes, new Set(folded));
  }

  countBelow(node: number): number {
    return this.children[node]!.reduce((count, child) => count + 1 + this.countBelow(child), 0);
  }

  /** What to call a branch: its name, or that of the first named node in a chain of decorators. */
  titleOf(branch: number): string {
    for (let node = branch; ; node = this.children[node]![0]!) {
      const { name, kind } = this.nodes[node]!;
      if (name !== kind) return name;
      if (this.children[node]!.length !== 1) return this.nodes[branch]!.path.split('/').at(-1)!;
    }
  }
}
