import fc from 'fast-check';
import { branches, named } from '../generators.js';
import { kindOf, kinds } from '../kinds.js';
import { nodesOf, type NodeSpec } from '../scenario.js';

/** A change to a tree. `at` and `pick` are taken modulo what there is, so it fits any tree. */
export type Edit = { at: number; pick: number } & (
  | { edit: 'remove' | 'reorder' | 'change options' | 'rename root' }
  | { edit: 'insert' | 'replace'; branch: NodeSpec }
);

const where = { at: fc.nat(30), pick: fc.nat(50) };

/** Seldom a new root, since that leaves nothing of the old tree. */
export const edit = fc.oneof<fc.WeightedArbitrary<Edit>[]>(
  {
    weight: 6,
    arbitrary: fc.record({ ...where, edit: fc.constantFrom('remove', 'reorder', 'change options') }),
  },
  {
    weight: 4,
    arbitrary: fc.record({ ...where, edit: fc.constantFrom('insert', 'replace'), branch: branches }),
  },
  { weight: 1, arbitrary: fc.record({ ...where, edit: fc.constant('rename root') }) },
);

const OPTIONS = new Map(kinds.map(([kind, row]) => [kind, fc.sample(row.options, { seed: 1, numRuns: 51 })]));

/** An action keeps having, or lacking, its init and stop hooks, so that their pairing can be checked. */
function otherOptions({ kind, options }: NodeSpec, pick: number): object {
  const other: Record<string, unknown> = { ...OPTIONS.get(kind)![pick] };
  for (const phase of kind === 'action' ? ['init', 'stop'] : []) {
    if (phase in options) other[phase] ??= {};
    else delete other[phase];
  }
  return other;
}

function freeRoles(node: NodeSpec): (string | undefined)[] {
  const { children } = kindOf(node);
  if (typeof children === 'string') return children === 'many' ? [undefined] : [];
  return children.filter((role) => !node.children.some((child) => child.role === role));
}

const FITS: Record<Exclude<Edit['edit'], 'rename root'>, (node: NodeSpec) => boolean> = {
  insert: (node) => freeRoles(node).length > 0,
  remove: (node) => node.children.length > (typeof kindOf(node).children === 'string' ? 1 : 0),
  reorder: (node) => kindOf(node).children === 'many' && node.children.length > 1,
  replace: () => true,
  'change options': () => true,
};

function change(node: NodeSpec, edit: Edit, suffix: string): NodeSpec {
  const { pick } = edit;
  const children = [...node.children];
  if (edit.edit === 'replace') return { ...named(edit.branch, suffix), role: node.role };
  if (edit.edit === 'change options') return { ...node, options: otherOptions(node, pick) };
  if (edit.edit === 'insert') {
    const roles = freeRoles(node);
    const child = { ...named(edit.branch, suffix), role: roles[pick % roles.length] };
    children.splice(pick % (children.length + 1), 0, child);
  } else {
    const taken = children.splice(pick % children.length, 1);
    if (edit.edit === 'reorder') children.splice((pick + 1) % node.children.length, 0, ...taken);
  }
  return { ...node, children };
}

/** The tree after an edit. The names of new nodes end in `suffix`, so a name has one parent in all versions. */
export function applyEdit(tree: NodeSpec, edit: Edit, suffix: string): NodeSpec {
  if (edit.edit === 'rename root') return named(tree, suffix);
  const fitting = nodesOf(tree).filter(FITS[edit.edit]);
  const target = fitting[edit.at % fitting.length];
  const visit = (node: NodeSpec): NodeSpec =>
    node === target ? change(node, edit, suffix) : { ...node, children: node.children.map(visit) };
  return visit(tree);
}

/** All versions of some nodes laid over each other. Each may do what any of its versions may. */
export function overlay(nodes: NodeSpec[]): NodeSpec[] {
  return [...new Set(nodes.map(({ name }) => name))].map((name) => {
    const versions = nodes.filter((node) => node.name === name);
    const options: Record<string, unknown> = {};
    for (const [key, option] of versions.flatMap((node) => Object.entries(node.options))) {
      if (!/never|abort/.test(JSON.stringify(options[key] ?? ''))) options[key] = option;
    }
    return { ...versions[0]!, options, children: overlay(versions.flatMap((node) => node.children)) };
  });
}
