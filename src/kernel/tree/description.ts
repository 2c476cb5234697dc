import type { NodeKind } from '../../api/contract.js';
import type { Node } from '../../api/nodes.js';
import type { Values } from '../../api/blackboard.js';
import {
  checkCount,
  checkFunction,
  checkObject,
  checkOptions,
  checkTime,
  refuse,
} from '../../support/checks.js';
import { toGuardSpec } from './guard-spec.js';
import type { GuardSpec } from './guard-spec.js';

/** Results travel up a tree on the call stack. */
const MAX_DEPTH = 1024;
/** A node that is used in two places counts twice, so a small description can be a huge tree. */
const MAX_NODES = 2_000_000;

/** A node kind, as the kernel sees it. */
export type AnyKind = NodeKind<Values, unknown, unknown>;

/** Every field in one order, so that reading them is as fast for one kind as for another. */
function uniform(given: AnyKind): Record<keyof AnyKind, unknown> & AnyKind {
  const { phases } = given;
  return {
    kind: given.kind,
    name: given.name,
    children: given.children,
    guards: given.guards,
    uses: given.uses,
    kept: given.kept,
    keys: given.keys,
    phases: phases && {
      init: phases.init,
      run: phases.run,
      stop: phases.stop,
      suspend: phases.suspend,
      resume: phases.resume,
    },
    stopTimeout: given.stopTimeout,
    shields: given.shields === true,
    entries: given.entries,
    isCheck: given.isCheck === true,
    chooses: given.chooses === true,
    order: given.order,
    loops: given.loops === true,
    finite: given.finite === true,
    pure: given.pure === true,
    cursor: given.cursor,
    memory: given.memory,
    shiftMemory: given.shiftMemory,
    ready: given.ready,
    holds: given.holds,
    start: given.start,
    onOutcome: given.onOutcome,
    onCutShort: given.onCutShort,
    onChild: given.onChild,
    onChange: given.onChange,
    onWake: given.onWake,
    onDone: given.onDone,
  };
}

const FIELDS = Object.keys(uniform({ kind: '' }));
const CALLS: ReadonlySet<string> = new Set(FIELDS.slice(FIELDS.indexOf('memory')));

/** Shared by the many nodes that have none of something. */
const NOTHING: readonly never[] = [];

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
    const { kind, name, children, guards } = definition;
    if (typeof kind !== 'string' || kind === '') refuse('defineNode: kind', 'a string', kind);
    const label = labelOf(kind, name);
    if (name !== undefined && (typeof name !== 'string' || name === ''))
      refuse(`${kind}: name`, 'some text', name);
    this.kind = kind;
    this.definition = uniform(definition);
    for (const field in definition) {
      const value = definition[field as keyof AnyKind];
      if (!(field in this.definition)) checkOptions(label, definition, FIELDS);
      if (typeof value !== 'function' && CALLS.has(field)) checkFunction(`${label}: ${field}`, value);
    }
    if (definition.stopTimeout !== undefined) checkTime(`${label}: stopTimeout`, definition.stopTimeout);
    checkCount(`${label}: cursor`, definition.cursor, -1, MAX_NODES);
    if (definition.cursor !== undefined && definition.memory)
      throw new TypeError(`${label} takes "cursor" or "memory", not both.`);
    this.children = children === undefined ? NOTHING : checkChildren(label, children);
    this.guards = guards === undefined ? NOTHING : guards.map((guard) => toGuardSpec(label, guard));
    this.depth = this.size = 1;
    for (let index = 0; index < this.children.length; index++) {
      this.depth = Math.max(this.depth, this.children[index]!.depth + 1);
      this.size += this.children[index]!.size;
    }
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
  const stranger = children.findIndex((child) => !(child instanceof Description));
  if (stranger >= 0) checkNode(`${label}: child ${stranger}`, children[stranger]);
  return children.slice();
}

/** Whether a node only reads guards and ends at once. */
export function isCheck(node: unknown): boolean {
  return node instanceof Description && node.definition.isCheck === true;
}

/** Makes a node of a new kind. Every built-in node is written with it. */
export function defineNode<B, S = unknown, M = undefined>(kind: NodeKind<B, S, M>): Node<B, S> {
  return new Description(kind as unknown as AnyKind);
}
