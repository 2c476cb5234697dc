import { SerovalDepthLimitError } from 'seroval';

/** How deep objects may nest. Each level is three in the stored form, and `JSON.stringify` must get through that. */
export const MAX_DEPTH = 500;
/** seroval writes a bigint of any length, but reads none that is longer. */
const MAX_BIGINT_LENGTH = 10_000;

/** seroval's numbers for the types of node. */
const enum Type {
  BigInt = 3,
  Reference = 4,
  Object = 10,
  Tagged = 25,
}

/** The fields of seroval's nodes that our values use. */
export interface Node {
  t: number;
  /** The id of an object. A primitive has none. */
  i?: number;
  s?: unknown;
  c?: string;
  m?: string;
  /** Properties, entries and items. A hole in an array is 0. */
  p?: { k: string[]; v: Node[] };
  e?: { k: Node[]; v: Node[] };
  a?: (Node | 0)[];
  f?: Node;
  /** Whether it is frozen or sealed. */
  o?: number;
}

/**
 * A node as JSON data: seroval leaves unused fields `undefined`, which some databases refuse.
 * A reference to id -1 is replaced by the first of `substitutes`, one to -2 by the second, and so on.
 */
export function toJsonNode(node: Node, substitutes: readonly Node[], depth = 0): Node {
  const { t, i, s } = node;
  if (i === undefined) {
    if (t === Type.BigInt && (s as string).length > MAX_BIGINT_LENGTH)
      throw new TypeError(
        `it holds a bigint of more than ${MAX_BIGINT_LENGTH} digits. Store it as a string.`,
      );
    return { t, s };
  }
  if (t === Type.Reference) return i < 0 ? toJsonNode(substitutes[-1 - i]!, substitutes, depth) : { t, i };
  if (depth >= MAX_DEPTH) throw new SerovalDepthLimitError(MAX_DEPTH);

  const { c, m, p, e, a, f, o } = node;
  if (t === Type.Tagged)
    return { t, i, s: { data: toJsonNode((s as { data: Node }).data, substitutes, depth + 1) }, c };
  if (p) convertAll(p.v, substitutes, depth);
  // Objects and arrays are the commonest, and a literal takes less memory than fields that are added later.
  if (t === Type.Object && !o) return { t, i, p };
  const json: Node = a ? { t, i, a: convertAll(a, substitutes, depth) } : { t, i };
  if (s !== undefined) json.s = s;
  if (m !== undefined) json.m = m;
  if (p) json.p = p;
  if (e) json.e = { k: convertAll(e.k, substitutes, depth), v: convertAll(e.v, substitutes, depth) };
  if (f) json.f = toJsonNode(f, substitutes);
  if (o) json.o = o;
  return json;
}

/** The list is new for each value, so it is changed in place. */
function convertAll<List extends (Node | 0)[]>(
  nodes: List,
  substitutes: readonly Node[],
  depth: number,
): List {
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at];
    if (node) nodes[at] = toJsonNode(node, substitutes, depth + 1);
  }
  return nodes;
}
