import type { Values } from '../api/blackboard.js';
import type { Cause, NodeInfo } from '../api/events.js';
import type { Phase } from '../api/nodes.js';
import type { Key, Keyspace } from '../blackboard/keys.js';
import { phaseOfChild } from '../support/phases.js';
import type { CompiledGuard } from './compiled-guard.js';
import { NOTHING } from './definition.js';
import type { NodeDefinition } from './definition.js';
import type { NodeSpec } from './spec.js';

/** In place of a slot that a node has no use for. */
export const NO_SLOT = -1;

/** A node at one position in a tree: the data that all agents share, and the slots that hold each agent's state. */
export class CompiledNode {
  // What every start and stop reads comes first, so that it lies close together in memory.
  /** Its slots belong to it only while it is open. At other times its siblings may use them. */
  flagsSlot = NO_SLOT;
  readonly parent: CompiledNode | undefined = undefined;
  /** Its position among its parent's children. */
  readonly ordinal: number = 0;
  /** Its position in the whole tree, parents first: also the order in which nodes start. */
  readonly rank: number = 0;
  readonly depth: number = 0;
  children: readonly CompiledNode[] = NOTHING;
  /** Says which children are open, and is empty if none is. See runtime/children.ts. */
  childrenSlot = NO_SLOT;
  /** Whether it can have only one open child. */
  isExclusive = true;
  readonly spec: NodeSpec = undefined!;
  /** The work of an `action` or a `lifecycle`. */
  readonly phases: NodeSpec['phases'] = undefined;
  /** The guard that must hold for it to run, if it is conditional. */
  condition: CompiledGuard | undefined = undefined;
  /** Whether it would run whatever its children's guards say, once its own condition holds. */
  ignoresChildren = false;
  /** Whether it succeeds at once if its own condition holds. */
  readonly isOnlyCondition: boolean = false;
  /** Whether it reacts to the guards that it has read. */
  readonly watches: boolean = false;
  /** Whether it has memory, a timer, hosted guards, private keys or `onDone`. */
  hasResources = false;
  /** The work in flight. */
  taskSlot = NO_SLOT;
  /** The newest of its scripts. */
  scriptSlot = NO_SLOT;
  guards: readonly CompiledGuard[] = NOTHING;
  /** The guards that a readiness check can read: a range of a list that is shared with other nodes. */
  entryGuards: readonly CompiledGuard[] = NOTHING;
  entryStart = 0;
  entryEnd = 0;
  /** Holds the number of leading children that are known not to be ready. */
  scannedSlot = NO_SLOT;
  memorySlot = NO_SLOT;
  wakeSlot = NO_SLOT;
  /** Two slots: the moment at which a loop's round began, and how many came with no tick between (T3). */
  roundSlot = NO_SLOT;
  /** The node whose `stop` or `suspend` subtree this one is part of. */
  readonly cleansFor: CompiledNode | undefined = undefined;
  /** The phase of its parent whose work it is. */
  readonly phase: Phase | undefined = undefined;
  /** A reload is taking this node out of the tree: it may finish stopping, but never starts. */
  isRemoved = false;
  /** Whether this node or one below it makes a stop wait for its children. */
  hasUninterruptible = false;

  /** The rank of the first guard that comes after the start of this node in the tree. */
  firstGuardRank = 0;
  /** The Observable and debounced guards that last as long as this node is active (R2). */
  hostedGuards: readonly CompiledGuard[] = NOTHING;
  /** How long its parent skips it after a failure, at most (S4). */
  retryAfter = Infinity;
  keptKey: Key | undefined = undefined;
  /** The private keys that return to their defaults when this node is done. */
  resetKeys: readonly Key[] = NOTHING;
  readonly definition: NodeDefinition;
  /** The last part of its path. */
  readonly segment: string;
  space: Keyspace;

  // Made when first needed.
  /** What its durations are given as `bb`. */
  view: Values | undefined = undefined;
  endCause: Cause | undefined = undefined;
  /** The trees of the nodes that have been mounted here. Each lasts as long as its definition. */
  mounted: WeakMap<NodeDefinition, object> | undefined = undefined;
  private cachedInfo: NodeInfo | undefined = undefined;

  constructor(
    definition: NodeDefinition,
    rank: number,
    parent: CompiledNode | undefined,
    segment: string,
    space: Keyspace,
    private readonly prefix: string,
  ) {
    const { spec } = definition;
    this.definition = definition;
    this.spec = spec;
    this.phases = spec.phases;
    this.rank = rank;
    this.isOnlyCondition = spec.ready === 'all' && definition.children.length === 0;
    this.parent = parent;
    this.segment = segment;
    this.space = space;
    this.watches =
      spec.onChange !== undefined || (spec.conditional === true && definition.children.length > 0);
    if (parent === undefined) return;
    this.ordinal = parent.children.length;
    this.depth = parent.depth + 1;
    this.phase = phaseOfChild(parent.phases, this.ordinal);
    this.cleansFor = this.phase === 'stop' || this.phase === 'suspend' ? parent : parent.cleansFor;
  }

  get info(): NodeInfo {
    return this.cachedInfo ?? this.makeInfo();
  }

  /** The child that is this node's work for a phase, if a subtree does that work. */
  subtree(phase: Phase): CompiledNode | undefined {
    const work = this.spec.phases?.[phase];
    return typeof work === 'number' ? this.children[work] : undefined;
  }

  private makeInfo(): NodeInfo {
    const unnamed: CompiledNode[] = [this];
    for (let node = this.parent; node && !node.cachedInfo; node = node.parent) unnamed.push(node);
    for (const node of unnamed.reverse()) {
      const { kind, name = kind, tags } = node.spec;
      const path = node.parent
        ? `${node.parent.cachedInfo!.path}/${node.segment}`
        : node.prefix + node.segment;
      node.cachedInfo = Object.freeze(tags ? { name, kind, path, tags } : { name, kind, path });
    }
    return this.cachedInfo!;
  }
}

/** Whether a node is another one, or lies below it. */
export function isWithin(node: CompiledNode, ancestor: CompiledNode): boolean {
  while (node.depth > ancestor.depth) node = node.parent!;
  return node === ancestor;
}
