import { CONDITIONS } from './conditions.js';
import type { Element } from './xml.js';

const ONLY_IN_3 = new Set(['SubTreePlus', 'SequenceStar', '__shared_blackboard', '__autoremap']);
const ONLY_IN_4 = new Set(['ScriptCondition', 'SequenceWithMemory', '_autoremap', ...CONDITIONS]);

function uses({ tag, attributes, children }: Element, names: ReadonlySet<string>): boolean {
  return (
    names.has(tag) || attributes.some(({ name }) => names.has(name)) || children.some((it) => uses(it, names))
  );
}

/** The version of a file that does not state it: 3, unless it uses names that only 4 has, and none that only 3 has. */
export const versionShownBy = (root: Element): 3 | 4 =>
  uses(root, ONLY_IN_4) && !uses(root, ONLY_IN_3) ? 4 : 3;
