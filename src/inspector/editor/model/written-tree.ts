import type { Node } from 'jsonc-parser';
import type { FieldInfo, NodeTypeInfo } from '../../../formats/index.js';
import { memberOf, propertyOf } from './draft.js';

/** A field of an object that holds nodes, and a position in it. */
export interface Slot {
  readonly owner: Node;
  readonly field: Pick<FieldInfo, 'name' | 'holds' | 'beside'>;
  readonly index: number;
}

/** A node as a file has it, or the place of a single child that is not there. */
export interface Written extends Slot {
  /** The way to it from the top of its tree. */
  readonly id: string;
  readonly parent: Written | undefined;
  readonly children: Written[];
  /** Absent for an empty place. */
  readonly json: Node | undefined;
  /** What stands for it in its parent's JSON: itself, its property, or an object that gives it a score. */
  readonly item: Node | undefined;
  readonly type: NodeTypeInfo | undefined;
}

/** The text in a field of a node. A bare string is the `node` of a `call`. */
export function textIn({ json }: Written, name: string): string | undefined {
  const { value } = (json?.type === 'string' && name === 'node' ? json : memberOf(json, name)) ?? {};
  return typeof value === 'string' ? value : undefined;
}

/** The nodes of a file's root, or of one of its subtrees, parents first. */
export function writtenTree(
  file: Node,
  subtree: string | undefined,
  types: readonly NodeTypeInfo[],
): Written[] {
  const byName = new Map(types.map((each) => [each.type, each]));
  const all: Written[] = [];

  function add(parent: Written | undefined, slot: Slot, item: Node | undefined): void {
    const { field, index } = slot;
    const value = item?.type === 'property' ? item.children![1] : item;
    const json = field.beside && !memberOf(value, 'type') ? (memberOf(value, 'node') ?? value) : value;
    const type = byName.get(json?.type === 'string' ? 'call' : memberOf(json, 'type')?.value);
    const node = {
      ...slot,
      id: parent ? `${parent.id}/${field.name}.${index}` : '',
      parent,
      children: [],
      json,
      item,
      type,
    };
    parent?.children.push(node);
    all.push(node);
    if (json?.type !== 'object') return;
    for (const inner of type?.fields ?? []) {
      const items =
        inner.holds === 'one'
          ? [propertyOf(json, inner.name)]
          : inner.holds && memberOf(json, inner.name)?.children;
      items?.forEach((each, at) => add(node, { owner: json, field: inner, index: at }, each));
    }
  }

  const [owner, name] =
    subtree === undefined ? [file, 'root'] : [memberOf(file, 'subtrees') ?? file, subtree];
  add(undefined, { owner, field: { name, holds: 'one' }, index: 0 }, propertyOf(owner, name));
  return all;
}

export const isWithin = (node: Written | undefined, top: Written): boolean =>
  node !== undefined && (node === top || isWithin(node.parent, top));

/** Where a new child of a node would go: into its empty place or at the end of its list, if it has one. */
export function slotInside(node: Written): Slot | undefined {
  const { json, type, children } = node;
  if (!json) return node;
  // A call takes children only if the host's node does, which one with none gives no sign of.
  const field = type?.fields.find(
    ({ holds, isOptional, name }) => holds && holds !== 'one' && (!isOptional || memberOf(json, name)),
  );
  if (field) return { owner: json, field, index: memberOf(json, field.name)?.children?.length ?? 0 };
  return children.find((child) => !child.json);
}

/** The position before or after a node in its list, or after the nearest ancestor that is in one. */
export function slotBeside(node: Written | undefined, by: 0 | 1): Slot | undefined {
  if (node === undefined) return undefined;
  return node.field.holds === 'one'
    ? slotBeside(node.parent, by)
    : { owner: node.owner, field: node.field, index: node.index + by };
}
