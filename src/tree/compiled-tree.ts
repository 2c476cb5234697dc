import type { Key, Keyspace } from '../blackboard/keys.js';
import { refuse, suggestion } from '../support/checks.js';
import type { CompiledNode } from './compiled-node.js';
import type { CompiledGuard, GuardHome } from './compiled-guard.js';
import { KeyTracker } from './key-tracker.js';
import type { KeyReaders } from './key-tracker.js';

/** What a `Tree` is at run time: its nodes, guards and keys, and the slots that an agent needs for them. */
export class CompiledTree {
  root!: CompiledNode;
  /** Parents first. */
  readonly nodes: CompiledNode[] = [];
  readonly guards: CompiledGuard[] = [];
  /** The nodes with `onSettled`. */
  readonly claims: CompiledNode[] = [];
  /** Private and hidden ones too. A mounted tree that adds none shares the outer tree's list. */
  keys: Key[];
  /** By key: the node whose path is in its id, if any. */
  readonly keyOwners: (CompiledNode | undefined)[] = [];
  /** The keys that can be named from outside the tree. */
  space!: Keyspace;
  /** The keys of which each agent needs its own copy of the default. */
  readonly copiedKeys: Key[] = [];
  /** The slots of a new agent: the keys' values, then the nodes' slots, then the guards'. */
  readonly template: unknown[] = [];
  readonly homes: GuardHome[] = [];
  readonly tracker: KeyTracker;
  /** By key index. */
  readonly readers: (KeyReaders | undefined)[] = [];
  /** For a mounted tree: the prefix of its paths, and how many of its keys belong to the outer tree. */
  prefix = '';
  readonly outerKeyCount: number;
  /** Whether an agent of it has mounted a node with guards, which the audit must then look for. */
  mountsGuards = false;
  /** For a mounted tree: under which id the agent keeps each kept key, and whether that holds a time. */
  keptIds: Map<Key, { id: string | object; isTime: boolean }> | undefined = undefined;
  /** The tree as the user defined it, if this one is a variant of that. */
  original: CompiledTree = this;
  /** One object that all reloaded versions of a tree share, to identify them. */
  family: object = {};
  /** How many reloads have led to this version. */
  generation = 0;
  /** The tree's description in saved data. See access/tree-shape.ts. */
  shape: object | undefined = undefined;
  private byPath: Map<string, CompiledNode> | undefined = undefined;
  private byName: Map<string, CompiledNode[]> | undefined = undefined;
  private byId: Map<string, Key> | undefined = undefined;

  constructor(
    readonly name: string,
    outer?: CompiledTree,
  ) {
    this.keys = outer?.keys ?? [];
    this.outerKeyCount = this.keys.length;
    this.tracker = outer?.tracker ?? new KeyTracker();
  }

  /** The slots of an agent that has not started: a new array, or a spare one filled anew. */
  freshSlots(spare?: unknown[]): unknown[] {
    const { template } = this;
    const slots = spare ?? template.slice();
    if (spare) for (let at = 0; at < template.length; at++) spare[at] = template[at];
    for (const key of this.copiedKeys) slots[key.slot] = key.freshDefault();
    return slots;
  }

  keyById(id: string): Key | undefined {
    this.byId ??= new Map(this.keys.map((key) => [key.id, key]));
    return this.byId.get(id);
  }

  /** False for a node of a tree that the agent has left, as by a reload. */
  has(node: CompiledNode): boolean {
    return this.nodes[node.rank] === node;
  }

  /** The node at a path, if there is one. */
  at(path: string): CompiledNode | undefined {
    this.byPath ??= new Map(this.nodes.map((node) => [node.info.path, node]));
    return this.byPath.get(path);
  }

  /** The nodes with a name, or else the unnamed ones of that kind. */
  named(name: string): readonly CompiledNode[] {
    if (this.byName === undefined) {
      this.byName = new Map();
      for (const node of this.nodes) {
        const others = this.byName.get(node.info.name);
        if (others) others.push(node);
        else this.byName.set(node.info.name, [node]);
      }
    }
    const all = this.byName.get(name) ?? [];
    const explicit = all.filter((node) => node.spec.name !== undefined);
    return explicit.length > 0 ? explicit : all;
  }

  /** The node with a path or a unique name. */
  find(nameOrPath: string): CompiledNode {
    const atPath = this.at(nameOrPath);
    if (atPath) return atPath;
    const named = this.named(nameOrPath);
    if (named.length === 1) return named[0]!;
    const subject = `Tree "${this.name}" has`;
    if (named.length > 1) {
      const paths = named.slice(0, 5).map((node) => `"${node.info.path}"`);
      throw new Error(
        `${subject} ${named.length} nodes named "${nameOrPath}". Use a path: ${paths.join(', ')}.`,
      );
    }
    const known = this.nodes.flatMap(({ info }) => [info.name, info.path]);
    throw new Error(`${subject} no node "${nameOrPath}".${suggestion(nameOrPath, known)}`);
  }
}

/** Refuses anything but a tree. */
export function checkTree(subject: string, tree: unknown): CompiledTree {
  return tree instanceof CompiledTree
    ? tree
    : refuse(subject, 'a tree, as defineTree(defaults, root) makes', tree);
}
