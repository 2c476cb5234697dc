import type { Named, Node } from '../api/nodes.js';
import type { Tree } from '../api/world.js';
import { Derivation } from '../blackboard/derive.js';
import { HIDDEN, Key, Keyspace } from '../blackboard/keys.js';
import { checkObject, checkOptions, messageOf, refuse } from '../support/checks.js';
import { CompiledNode } from './compiled-node.js';
import { CompiledGuard } from './compiled-guard.js';
import { CompiledTree } from './compiled-tree.js';
import { checkNode, NodeDefinition } from './definition.js';
import { findEntryGuards } from './entry-guards.js';
import { Source } from './guard-definition.js';
import { assignSlots } from './slots.js';
import type { NodeSpec } from './spec.js';

/** How a variant of a tree differs from it. Only agents whose tree has changed under them run one. */
export interface Variant {
  /** The ranks of the nodes that a reload is taking out. */
  readonly removed?: ReadonlySet<number>;
  /** No node shares its slots, so that any of them can be open together. */
  readonly hasUnsharedSlots?: boolean;
}

/** A node that waits to be compiled. */
type Pending = [definition: NodeDefinition, parent: CompiledNode | undefined, segment: string];

/** Gives each node of a definition its path, its keys and its guards. */
class Compiler {
  private keptKeys: Map<string | object, Key> | undefined = undefined;

  constructor(
    private readonly tree: CompiledTree,
    private readonly variant: Variant,
  ) {}

  /** A mounted tree has the keys that can be named where it is mounted, in place of defaults. */
  compile(keys: object, root: NodeDefinition): void {
    const { tree } = this;
    tree.space = keys instanceof Keyspace ? keys : spaceOf(new Map(), this.addKeys(keys));
    for (const pending: Pending[] = [[root, undefined, segmentOf(root)]]; pending.length > 0;) {
      const node = this.addNode(...pending.pop()!);
      const { children } = node.definition;
      const taken = children.length > 1 ? new Map<string, number>() : undefined;
      const next = children.map((child): Pending => [child, node, segmentOf(child, taken)]);
      while (next.length > 0) pending.push(next.pop()!);
    }
    tree.root = tree.nodes[0]!;
    findEntryGuards(tree.nodes);
    assignSlots(tree);
  }

  private addNode(
    definition: NodeDefinition,
    parent: CompiledNode | undefined,
    segment: string,
  ): CompiledNode {
    const { nodes, guards, space, prefix } = this.tree;
    const { spec, children } = definition;
    const node = new CompiledNode(definition, nodes.length, parent, segment, parent?.space ?? space, prefix);
    nodes.push(node);
    (parent?.children as CompiledNode[] | undefined)?.push(node);
    if (children.length > 0) node.children = [];
    node.isExclusive = children.length <= 1 || (spec.exclusive === true && !this.variant.hasUnsharedSlots);
    node.isRemoved = this.variant.removed?.has(node.rank) === true;
    for (
      let above = spec.isUninterruptible ? node : undefined;
      above && !above.hasUninterruptible;
      above = above.parent
    )
      above.hasUninterruptible = true;

    if (spec.onSettled) this.tree.claims.push(node);
    if (spec.kept) node.keptKey = this.keptKey(node, spec.kept);
    if (spec.keys) this.addScope(node, spec.keys);
    spec.uses?.forEach((name) => keyAt(node, name));
    node.firstGuardRank = guards.length;
    if (definition.guards.length > 0) node.guards = definition.guards.map((_, at) => this.addGuard(node, at));
    if (spec.conditional) node.condition = node.guards[0];
    return node;
  }

  private addGuard(node: CompiledNode, ordinal: number): CompiledGuard {
    const { guards, readers } = this.tree;
    const guard = new CompiledGuard(node, ordinal, guards.length, readers);
    if (guard.definition.source === Source.Stream)
      guard.streamKey = this.addKey(HIDDEN, `@guard${ordinal}:${node.info.path}`, undefined, node);
    guards.push(guard);
    return guard;
  }

  private addKey(name: string, id: string, initial: unknown, owner: CompiledNode | undefined): Key {
    const { tree } = this;
    if (tree.keys.length === tree.outerKeyCount) tree.keys = tree.keys.slice();
    const { keys, keyOwners, copiedKeys, template } = tree;
    const key = new Key(name, id, keys.length, template.push(initial) - 1, initial);
    keys.push(key);
    keyOwners[key.index] = owner;
    if (key.hasMutableDefault) copiedKeys.push(key);
    return key;
  }

  private addKeys(defaults: object, owner?: CompiledNode): Key[] {
    const prefix = owner ? `${owner.info.path}:` : '';
    const [symbol] = Object.getOwnPropertySymbols(defaults);
    if (symbol) refuse('The name of a key', 'a string', symbol);
    return Object.entries(defaults).map(([name, initial]) =>
      this.addKey(name, prefix + name, initial, owner),
    );
  }

  /** A mounted node has no fixed path, so its `kept` value is stored by tag, by name, or else by its definition. */
  private keptKey(node: CompiledNode, { initial, tag, isTime = false }: NonNullable<NodeSpec['kept']>): Key {
    const { tree } = this;
    const keptKeys = (this.keptKeys ??= new Map());
    const { kind, name } = node.spec;
    const keyId = tag === undefined ? `@kept:${node.info.path}` : `@tag:${tag}`;
    const isOwn = tag === undefined && tree.prefix !== '';
    const id = !isOwn ? keyId : name === undefined ? node.definition : `@${kind}:${name}`;
    const known =
      keptKeys.get(id) ?? (tag === undefined ? undefined : tree.keys.find((key) => key.id === id));
    const key = known ?? this.addKey(HIDDEN, keyId, initial, tag === undefined ? node : undefined);
    if (!known && tree.prefix !== '') (tree.keptIds ??= new Map()).set(key, { id, isTime });
    keptKeys.set(id, key);
    return key;
  }

  private addScope(node: CompiledNode, { own = {}, map = {}, keep }: NonNullable<NodeSpec['keys']>): void {
    const keys = new Map<string, Key>();
    for (const [inner, outer] of Object.entries(map)) keys.set(inner, keyAt(node, outer));
    const privates = this.addKeys(own, node);
    node.space = spaceOf(keys, privates, node.space);
    if (!keep) node.resetKeys = privates.filter((key) => !key.derive);
  }
}

/** Some mapped keys and some new ones, over the outer keys. Derived keys may read any of them. */
function spaceOf(keys: Map<string, Key>, added: readonly Key[], outer?: Keyspace): Keyspace {
  for (const key of added) keys.set(key.name, key);
  const space = new Keyspace(keys, outer);
  for (const key of added) {
    const { initial } = key;
    if (initial instanceof Derivation) key.derive = (reader) => initial.read(reader, space, key);
  }
  return space;
}

function keyAt(node: CompiledNode, name: string): Key {
  try {
    return node.space.key(name);
  } catch (cause) {
    throw new Error(`In ${node.info.path}: ${messageOf(cause)}`, { cause });
  }
}

/** `taken` counts the siblings so far by name and kind. */
function segmentOf({ kind, spec: { name } }: NodeDefinition, taken?: Map<string, number>): string {
  const text = name ?? kind;
  const base = /[%/#]/.test(text) ? text.replace(/[%/#]/g, encodeURIComponent) : text;
  const tally = name === undefined ? `${base}#` : base;
  const count = taken?.get(tally) ?? 0;
  taken?.set(tally, count + 1);
  if (name === undefined) return `${base}#${count}`;
  return count === 0 ? base : `${base}##${count}`;
}

/** Compiles a tree again, with some differences and with the keys of `keysFrom` as well. */
export function compileVariant(tree: CompiledTree, variant: Variant, keysFrom = tree): CompiledTree {
  const defaults = [...keysFrom.space.keys, ...tree.space.keys].map(([name, key]) => [name, key.initial]);
  const copy = new CompiledTree(tree.name);
  copy.original = tree.original;
  const { removed = new Set(tree.nodes.filter((node) => node.isRemoved).map(({ rank }) => rank)) } = variant;
  new Compiler(copy, { ...variant, removed }).compile(Object.fromEntries(defaults), tree.root.definition);
  return copy;
}

/** Compiles one node of a tree as a tree of its own, with the keys that it can name. */
export function compileSubtree({ space, definition, info }: CompiledNode): CompiledTree {
  const tree = new CompiledTree(info.name);
  new Compiler(tree, {}).compile(
    Object.fromEntries(Array.from(space.keys, ([name, key]) => [name, key.initial])),
    definition,
  );
  return tree;
}

/**
 * The tree of a node that runs below `site` of the tree `outer`. It is compiled once for all agents. The node holds its
 * first tree itself: many are built for one step, and entries of a `WeakMap` are slow to be collected.
 */
export function compileMounted(outer: CompiledTree, site: CompiledNode, root: NodeDefinition): CompiledTree {
  const { firstMount } = root;
  const trees = (site.mounted ??= new WeakMap());
  const known = firstMount.site === trees ? firstMount.tree : firstMount.site && trees.get(root);
  if (known) return known as CompiledTree;
  const tree = new CompiledTree(site.info.path, outer);
  // The inner node of a `subtree` is left out of paths.
  tree.prefix = `${(site.spec.mounts ? site.parent! : site).info.path}/`;
  new Compiler(tree, {}).compile(site.space, root);
  // The map stands for the site, so that the node does not keep the outer tree alive.
  if (firstMount.site) trees.set(root, tree);
  else [firstMount.site, firstMount.tree] = [trees, tree];
  return tree;
}

/** Compiles a root node with its keys. `defaults` names every key; no two agents share a mutable default. */
export function defineTree<B extends object, S = unknown>(
  defaults: B,
  root: Node<NoInfer<B>, S>,
  options: Named = {},
): Tree<B, S> {
  checkObject('defineTree: the defaults', defaults);
  if (defaults instanceof NodeDefinition)
    refuse('defineTree: the first argument', 'the default values, {} for none', defaults);
  checkOptions('defineTree', options, ['name']);
  const definition = checkNode('defineTree: the root', root);
  const tree = new CompiledTree(options.name ?? definition.spec.name ?? 'tree');
  new Compiler(tree, {}).compile(defaults, definition);
  return tree;
}
