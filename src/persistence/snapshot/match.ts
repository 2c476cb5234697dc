import type { Key, Layout, Place } from '../../internal.js';
import { DamagedData, entry } from '../format/envelope.js';
import type { SavedTree } from '../format/schema.js';
import { roleOf, shapeOf } from './shape.js';

/** Which nodes and keys of a saved tree live on in today's. A node does if its path, kind and phase are the same. */
export class Match {
  /** By saved index. */
  private readonly places: (Place | undefined)[];
  readonly keys: readonly (Key | undefined)[];
  /** By saved index, the saved indexes of the children. */
  readonly children: readonly number[][];
  /** Whether the two trees have the same shape. */
  readonly isExact: boolean;

  constructor(
    readonly saved: SavedTree,
    readonly layout: Layout,
  ) {
    const { nodes } = saved;
    this.isExact = JSON.stringify(nodes) === JSON.stringify(shapeOf(layout).nodes);
    this.keys = saved.keys.map((id) => layout.keyById(id));
    this.children = nodes.map(() => []);
    this.places = nodes.map(() => undefined);
    for (const [index, [parent]] of nodes.entries()) {
      if (parent >= index || (parent < 0 && index > 0))
        throw new DamagedData(`node ${index} of tree "${saved.name}" has no parent.`);
      this.children[parent]?.push(index);
    }
    entry(nodes, 0, 'node');
    this.pair(0, layout.root);
  }

  place(index: number): Place | undefined {
    return entry(this.places, index, 'node');
  }

  /** The path that a saved node had. */
  pathOf(index: number): string {
    const [parent, segment] = entry(this.saved.nodes, index, 'node');
    return parent < 0 ? segment : `${this.pathOf(parent)}/${segment}`;
  }

  parentOf(index: number): number {
    return this.saved.nodes[index]![0];
  }

  private pair(index: number, place: Place | undefined): void {
    if (!this.isSame(index, place)) return;
    const bySegment = new Map(place.children.map((child) => [child.segment, child]));
    const children = this.children[index]!;
    const heirs = children.map((child) => bySegment.get(this.saved.nodes[child]![1]));
    const keepsOrdinals =
      heirs.length === place.children.length && heirs.every((heir, at) => !heir || heir.ordinal === at);
    // What such a node remembers of its children would no longer fit, so it counts as replaced.
    if (!keepsOrdinals && !canReorder(place)) return;
    this.places[index] = place;
    children.forEach((child, at) => this.pair(child, heirs[at]));
  }

  private isSame(index: number, place: Place | undefined): place is Place {
    const [, segment, kind, role] = this.saved.nodes[index]!;
    return place?.segment === segment && place.kind.kind === kind && roleOf(place) === role;
  }
}

/** Whether a node chooses among its children afresh whenever something changes. */
export function reconsiders({ kind, description }: Place): boolean {
  return kind.chooses === true && kind.onChange !== undefined && description.definition.order === undefined;
}

function canReorder(place: Place): boolean {
  return place.hasPhases || place.description.definition.order !== undefined || reconsiders(place);
}
