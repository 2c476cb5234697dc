import { emptyOutline } from '../loading/expansion.js';
import type { Outline } from '../loading/expansion.js';
import type { Json } from '../loading/json-reader.js';
import { membersOf, visitNodes } from './fields.js';
import { typeNamed } from './table.js';

/** Measures a tree as it is written, and finds the subtrees that it calls. */
export function outlineOf(root: Json): Outline {
  const outline = emptyOutline(root);
  const visit = (json: Json, above: number) => {
    const members = membersOf(json);
    const type = members.get('type')?.value;
    const tree = members.get('tree');
    if (type === 'subtree' && typeof tree?.value === 'string') {
      outline.calls.push({ name: tree.value, at: tree, depth: above });
      return;
    }
    outline.size++;
    outline.depth = Math.max(outline.depth, above + 1);
    const shape = typeNamed(type)?.shape;
    if (shape) visitNodes(shape, json, (child) => visit(child, above + 1));
  };
  visit(root, 0);
  return outline;
}
