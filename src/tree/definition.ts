import type { NodeKind } from '../api/contract.js';
import type { Node } from '../api/nodes.js';
import { checkFunction, checkObject, checkOptions, checkTime, refuse } from '../support/checks.js';
import { defineGuard } from './guard-definition.js';
import type { GuardDefinition } from './guard-definition.js';
import type { NodeSpec } from './spec.js';

/** Limited because a node's `ready` calls its children's recursively. */
const MAX_DEPTH = 1024;
/** A node that is used in two places counts twice, so a small definition can be a huge tree. */
const MAX_NODES = 2_000_000;

/** A frozen copy, since every event of the node hands it out. An empty list is the same as none. */
function copyTags({ kind, name, tags }: NodeSpec): readonly string[] | undefined {
  const label = labelOf(kind, name);
  if (!Array.isArray(tags)) refuse(`${label}: tags`, 'an array of strings', tags);
  for (const tag of tags)
    if (typeof tag !== 'string' || tag === '') refuse(`${label}: each tag`, 'some text', tag);
  return tags.length > 0 ? Object.freeze([...new Set<string>(tags)]) : undefined;
}

/** Every field in one order, calls first, so that reading them is as fast for one kind as for another. */
function uniform(given: NodeSpec): Record<keyof NodeSpec, unknown> & NodeSpec {
  const { phases } = given;
  return {
    start: given.start,
    onOutcome: given.onOutcome,
    onChild: given.onChild,
    onChange: given.onChange,
    onWake: given.onWake,
    onCutShort: given.onCutShort,
    onDone: given.onDone,
    ready: given.ready,
    holds: given.holds,
    memory: given.memory,
    shiftMemory: given.shiftMemory,
    restored: given.restored,
    mounts: given.mounts,
    onSettled: given.onSettled,
    isUninterruptible: given.isUninterruptible === true,
    chooses: given.chooses === true,
    finite: given.finite === true,
    skips: given.skips === true,
    conditional: given.conditional === true,
    exclusive: given.exclusive === true,
    wakesFirst: given.wakesFirst === true,
    isCheck: given.isCheck === true,
    waits: given.waits,
    entries: given.entries,
    order: given.order,
    kind: given.kind,
    name: given.name,
    tags: given.tags === undefined ? undefined : copyTags(given),
    children: given.children,
    guards: given.guards,
    uses: given.uses,
    params: given.params,
    borrows: given.borrows,
    restartable: given.restartable,
    isNamedByCall: given.isNamedByCall,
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
    stopMayFail: given.stopMayFail,
  };
}

const FIELDS = Object.keys(uniform({ kind: '' }));
const CALLS: ReadonlySet<string> = new Set(FIELDS.slice(0, FIELDS.indexOf('isUninterruptible')));
const RULES: readonly unknown[] = ['all', 'any', 'child'];

/** An empty array that nodes share, to save memory. */
export const NOTHING: readonly never[] = [];

/** Names a node in an error that is thrown before it has a path. */
export function labelOf(kind: string, name: unknown): string {
  return name === undefined ? kind : `${kind} "${String(name)}"`;
}

function waitsItself({ waits, phases, onWake, onChange, children }: NodeSpec): boolean {
  if (waits !== undefined) return waits;
  return phases
    ? phases.run === undefined
    : onWake !== undefined || (onChange !== undefined && !children?.length);
}

/** What a `Node` is at run time: checked, immutable, and usable in many places. */
export class NodeDefinition {
  readonly kind: string;
  readonly spec: NodeSpec;
  readonly children: readonly NodeDefinition[];
  readonly guards: readonly GuardDefinition[];
  readonly depth: number;
  readonly size: number;
  /** Whether it or a node below it waits for something other than a hook's work (L6). */
  readonly waits: boolean;
  /** Where it was first mounted, and its tree there. See `compileMounted`. */
  readonly firstMount: { site?: object; tree?: object } = { site: undefined, tree: undefined };

  constructor(spec: NodeSpec) {
    const { kind, name, children, guards } = spec;
    if (typeof kind !== 'string' || kind === '') refuse('defineNode: kind', 'a string', kind);
    const label = labelOf(kind, name);
    if (name !== undefined && (typeof name !== 'string' || name === ''))
      refuse(`${kind}: name`, 'some text', name);
    this.kind = kind;
    this.spec = uniform(spec);
    for (const field in spec) {
      const value = spec[field as keyof NodeSpec];
      if (!(field in this.spec)) checkOptions(label, spec, FIELDS);
      if (typeof value === 'function' || (field === 'ready' && RULES.includes(value))) continue;
      if (CALLS.has(field)) checkFunction(`${label}: ${field}`, value);
    }
    if (spec.stopTimeout !== undefined) checkTime(`${label}: stopTimeout`, spec.stopTimeout);
    this.children = children === undefined ? NOTHING : checkChildren(label, children);
    this.guards = guards === undefined ? NOTHING : guards.map((guard) => defineGuard(label, guard));
    this.depth = this.size = 1;
    for (let index = 0; index < this.children.length; index++) {
      this.depth = Math.max(this.depth, this.children[index]!.depth + 1);
      this.size += this.children[index]!.size;
    }
    this.waits = waitsItself(this.spec) || this.children.some(({ waits }) => waits);
    if (this.depth > MAX_DEPTH)
      throw new RangeError(`${label} nests nodes more than ${MAX_DEPTH} deep. Flatten it.`);
    if (this.size > MAX_NODES) throw new RangeError(`${label} has more than ${MAX_NODES} nodes. Split it.`);
    Object.freeze(this);
  }
}

/** Refuses anything but a node. */
export function checkNode(subject: string, node: unknown): NodeDefinition {
  if (node instanceof NodeDefinition) return node;
  const hint =
    typeof node === 'function' ? ' (call the function, or wrap it in action() or condition())' : '';
  return refuse(subject, `a node${hint}`, node);
}

/** Refuses anything but an array of nodes, and returns a copy. */
export function checkChildren(label: string, children: unknown): NodeDefinition[] {
  if (!Array.isArray(children)) refuse(`${label}: the children`, 'an array of nodes', children);
  const stranger = children.findIndex((child) => !(child instanceof NodeDefinition));
  if (stranger >= 0) checkNode(`${label}: child ${stranger}`, children[stranger]);
  return children.slice();
}

/** Whether a node only reads guards and ends at once. */
export function isCheck(node: unknown): boolean {
  return node instanceof NodeDefinition && node.spec.isCheck === true;
}

/** Makes a node of a new kind. */
export function defineNode<B, S = unknown, M = undefined>(kind: NodeKind<B, S, M>): Node<B, S> {
  checkObject('The argument of defineNode', kind);
  const params = Object.values(kind).filter((call) => typeof call === 'function');
  return new NodeDefinition({ params, ...kind } as unknown as NodeSpec);
}

/** `defineNode`, with the wider contract of the built-in nodes. Their own signatures say what they write. */
export function builtIn<B, S = unknown, M = undefined>(spec: NodeSpec<B, S, M>): Node<B, S, never> {
  return new NodeDefinition(spec as unknown as NodeSpec);
}
