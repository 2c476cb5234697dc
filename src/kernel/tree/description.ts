import type { NodeKind } from '../../api/contract.js';
import type { Node } from '../../api/nodes.js';
import type { Values } from '../../blackboard/types.js';
import { checkFunction, checkObject, checkOptions, checkTime, refuse } from '../../support/checks.js';
import { toGuardSpec } from './guard-spec.js';
import type { GuardSpec } from './guard-spec.js';

/** Results travel up a tree on the call stack. */
const MAX_DEPTH = 1024;
/** A node that is used in two places counts twice, so a small description can be a huge tree. */
const MAX_NODES = 2_000_000;

const CALLS = [
  'memory',
  'ready',
  'holds',
  'start',
  'onOutcome',
  'onCutShort',
  'onChild',
  'onChange',
  'onWake',
  'onDone',
] as const;
const SETTINGS = [
  'kind',
  'name',
  'children',
  'guards',
  'kept',
  'uses',
  'keys',
  'phases',
  'stopTimeout',
  'shields',
  'entries',
  'isCheck',
  'chooses',
  'order',
  'loops',
  'finite',
];

const FIELDS = [...SETTINGS, ...CALLS];

/** A node kind, as the kernel sees it. */
export type AnyKind = NodeKind<Values, unknown, unknown>;

/** Names a node in an error that is thrown before it has a path. */
export function labelOf(kind: string, name: unknown): string {
  return name === undefined ? kind : `${kind} "${String(name)}"`;
}

/** What a `Node` is at run time. */
export class Description {
  readonly kind: string;
  readonly definition: AnyKind;
  readonly children: readonly Description[];
  readonly guards: readonly GuardSpec[];
  readonly depth: number;
  readonly size: number;

  constructor(definition: AnyKind) {
    checkObject('The argument of defineNode', definition);
    const { kind, name, children = [], guards = [] } = definition;
    if (typeof kind !== 'string' || kind === '') refuse('defineNode: kind', 'a string', kind);
    const label = labelOf(kind, name);
    if (name !== undefined && (typeof name !== 'string' || name === ''))
      refuse(`${kind}: name`, 'some text', name);
    checkOptions(label, definition, FIELDS);
    for (const call of CALLS)
      if (definition[call] !== undefined) checkFunction(`${label}: ${call}`, definition[call]);
    checkTime(`${label}: stopTimeout`, definition.stopTimeout);

    this.kind = kind;
    this.definition = { ...definition };
    this.children = checkChildren(label, children);
    this.guards = guards.map((guard) => toGuardSpec(label, guard));
    this.depth = 1 + this.children.reduce((deepest, child) => Math.max(deepest, child.depth), 0);
    this.size = 1 + this.children.reduce((sum, child) => sum + child.size, 0);
    if (this.depth > MAX_DEPTH)
      throw new RangeError(`${label} nests nodes more than ${MAX_DEPTH} deep. Flatten it.`);
    if (this.size > MAX_NODES) throw new RangeError(`${label} has more than ${MAX_NODES} nodes. Split it.`);
    Object.freeze(this);
  }
}

/** Refuses anything but a node. */
export function checkNode(subject: string, node: unknown): Description {
  if (node instanceof Description) return node;
  const mend =
    typeof node === 'function' ? ' (call the function, or wrap it in action() or condition())' : '';
  return refuse(subject, `a node${mend}`, node);
}

/** Refuses anything but an array of nodes, and returns a copy. */
export function checkChildren(label: string, children: unknown): Description[] {
  if (!Array.isArray(children)) refuse(`${label}: the children`, 'an array of nodes', children);
  return Array.from(children, (child, index) => checkNode(`${label}: child ${index}`, child));
}

/** Whether a node only reads guards and ends at once. */
export function isCheck(node: unknown): boolean {
  return node instanceof Description && node.definition.isCheck === true;
}

/** Makes a node of a new kind. Every built-in node is written with it. */
export function defineNode<B, S = unknown, M = undefined>(kind: NodeKind<B, S, M>): Node<B, S> {
  return new Description(kind as unknown as AnyKind);
}
