import type { TreeNode } from '../../protocol.js';
import { isActive, type Moment } from './moment.js';

/** The shape of a tree, less what is folded away. */
export class Outline {
  readonly children: number[][];
  readonly depths: number[] = [];
  /** The nodes that show, in reading order. */
  readonly visible: number[] = [];

  constructor(
    readonly nodes: readonly TreeNode[],
    readonly folded: ReadonlySet<number> = new Set(),
  ) {
    this.children = nodes.map(() => []);
    nodes.forEach(({ parent }, node) => {
      this.children[parent]?.push(node);
      this.depths[node] = (this.depths[parent] ?? -1) + 1;
    });
    const pending = nodes.length > 0 ? [0] : [];
    for (let node; (node = pending.pop()) !== undefined;) {
      this.visible.push(node);
      for (const child of this.shownChildren(node).toReversed()) pending.push(child);
    }
  }

  isParent(node: number): boolean {
    return this.children[node]!.length > 0;
  }

  shownChildren(node: number): readonly number[] {
    return this.folded.has(node) ? [] : this.children[node]!;
  }

  toggled(node: number): Outline {
    const folded = new Set(this.folded);
    if (!folded.delete(node) && this.isParent(node)) folded.add(node);
    return new Outline(this.nodes, folded);
  }

  revealing(node: number): Outline {
    if (this.visible.includes(node)) return this;
    const folded = new Set(this.folded);
    for (let at = this.nodes[node]!.parent; at >= 0; at = this.nodes[at]!.parent) folded.delete(at);
    return new Outline(this.nodes, folded);
  }

  /** With every branch folded that is not active. */
  focusedOn(moment: Moment): Outline {
    const isIdle = (node: number) => node > 0 && this.isParent(node) && !isActive(moment.stateOf(node));
    return new Outline(this.nodes, new Set([...this.nodes.keys()].filter(isIdle)));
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
