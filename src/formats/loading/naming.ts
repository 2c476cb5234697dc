import { builtIn, checkNode } from '../../internal.js';
import type { FileNode } from './build.js';

/** A host's node under a label, or if it has no name, under the one that it was supplied by. Only XML has `ports`. */
export function renamed(node: FileNode, id: string, label?: string, ports?: readonly string[]): FileNode {
  const { spec } = checkNode(id, node);
  const name = label ?? spec.name ?? id;
  if (name === spec.name) return node;
  return builtIn({
    ...spec,
    name,
    ...(ports ? { params: [...(spec.params ?? []), ...ports] } : { isNamedByCall: true }),
  });
}
