import type * as bt from 'rx-behavior-tree';
import { mayAbort } from '../parts/preempt.js';
import { nodesOf, type NodeSpec, type Scenario } from '../scenario.js';
import type { Entry, Turn } from '../trace.js';

/** The tree as the events so far describe it. */
export class View {
  readonly nodes: NodeSpec[];
  private readonly byName = new Map<string, NodeSpec>();
  private readonly parents = new Map<NodeSpec, NodeSpec>();
  private readonly states = new Map<NodeSpec, bt.State>();

  private readonly retiring = new Set<NodeSpec>();
  /** The root that was heard of last. */
  root: NodeSpec;
  /** Whether the tree may be edited on the way. */
  readonly isChanging: boolean;

  /** There are several `versions` of the root if a reload has replaced one. */
  constructor(
    readonly scenario: Scenario,
    versions?: NodeSpec[],
  ) {
    const roots = versions ?? [scenario.tree];
    this.isChanging = versions !== undefined;
    this.root = roots[0]!;
    this.nodes = roots.flatMap(nodesOf);
    for (const node of this.nodes) {
      this.byName.set(node.name, node);
      for (const child of node.children) this.parents.set(child, node);
    }
  }

  node(name: string): NodeSpec {
    return this.byName.get(name)!;
  }

  parent(node: NodeSpec): NodeSpec | undefined {
    return this.parents.get(node);
  }

  state(node: NodeSpec): bt.State {
    return this.states.get(node) ?? 'none';
  }

  is(node: NodeSpec, ...states: bt.State[]): boolean {
    return states.includes(this.state(node));
  }

  ancestors(node: NodeSpec): NodeSpec[] {
    const parent = this.parent(node);
    return parent ? [parent, ...this.ancestors(parent)] : [];
  }

  /** Whether a node's clean-up may have been cut short in this turn: by `destroy`, a missed deadline or an abort. */
  cutShort(node: NodeSpec, { after, entries }: Turn): boolean {
    return (
      after.destroyed ||
      entries.some((it) => it.type === 'reported' && it.source === 'deadline') ||
      this.ancestors(node).some(({ options }) => mayAbort(options))
    );
  }

  /** Between activations. */
  idle(node: NodeSpec): boolean {
    return this.is(node, 'none', 'done');
  }

  /** In an activation, and not suspended. */
  busy(node: NodeSpec): boolean {
    return !this.is(node, 'none', 'done', 'suspended');
  }

  /** Whether a reload is stopping a node that was suspended. It does so whatever the rest of the tree is doing. */
  retires(node: NodeSpec, event?: Extract<Entry, { type: 'event' }>): boolean {
    const begins = event?.byReload && event.state === 'stopping' && this.is(node, 'suspended');
    return begins || this.retiring.has(node);
  }

  apply(entry: Entry): void {
    if (entry.type !== 'event') return;
    const node = this.node(entry.node);
    if (entry.state === 'done') this.retiring.delete(node);
    else if (this.retires(node, entry)) this.retiring.add(node);
    this.states.set(node, entry.state);
    if (!this.parent(node)) this.root = node;
  }

  forget(name: string): void {
    this.states.delete(this.node(name));
    this.retiring.delete(this.node(name));
  }
}

/** Watches one trace. Each method calls `ensure` for what must hold. */
export interface Watcher {
  /** Called before the view has taken the event in. */
  event?(event: Extract<Entry, { type: 'event' }>, node: NodeSpec, turn: Turn): void;
  /** Called for every entry, events included. */
  entry?(entry: Entry, turn: Turn): void;
  settled?(turn: Turn): void;
  /** A restore has dropped a node. */
  lost?(node: NodeSpec): void;
}

/** A rule that holds in every trace. */
export type Invariant = (view: View) => Watcher;

/** Reports a broken rule unless `holds`. */
export function ensure(holds: unknown, fault: () => string): void {
  if (!holds) throw new Error(fault());
}
