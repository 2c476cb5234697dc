import type { CompiledNode } from '../internal.js';
import { endingsOf, givesWay, SELECTORS, SEQUENCES } from './endings.js';
import type { Endings } from './endings.js';

/** The first of some siblings that can never run. */
interface Unreachable {
  readonly node: CompiledNode;
  readonly message: string;
}

/** Whether a node of some kind might go on from one child to the next. */
function goesOn(kind: string, child: Endings): boolean {
  return SEQUENCES.includes(kind) ? child.succeeds : !SELECTORS.includes(kind) || givesWay(child);
}

const titleOf = ({ spec: { name, kind } }: CompiledNode) =>
  name === undefined ? `the ${kind}` : `"${name}"`;

function explain(node: CompiledNode, blocker: CompiledNode, { succeeds, fails }: Endings): string {
  const others = node.parent!.children.length - node.ordinal - 1;
  const subject = `${titleOf(node)}${others > 0 ? ` and the ${others} after it` : ''}`;
  const verb = succeeds ? 'fails' : fails ? 'succeeds' : 'ends';
  return `Nothing can reach ${subject}, because ${titleOf(blocker)} before it never ${verb}.`;
}

/** The branches that can never run, in the order of the tree. Those inside them are not listed again. */
export function findUnreachable(nodes: readonly CompiledNode[]): Unreachable[] {
  const endings = endingsOf(nodes);
  const found: Unreachable[] = [];
  const visit = ({ spec, children }: CompiledNode): void => {
    for (const child of children) {
      visit(child);
      const next = children[child.ordinal + 1];
      const ending = endings[child.rank]!;
      if (!next || goesOn(spec.kind, ending)) continue;
      found.push({ node: next, message: explain(next, child, ending) });
      return;
    }
  };
  visit(nodes[0]!);
  return found;
}
