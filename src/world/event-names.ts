import type { Engine } from '../runtime/engine.js';
import { suggestion } from '../support/checks.js';
import { WeakList } from '../support/weak-list.js';
import type { CompiledTree } from '../tree/compiled-tree.js';

/** What the check needs of a world's engine. */
export interface NamedEngine extends Engine {
  readonly agents: Iterable<{ readonly tree: CompiledTree }>;
  /** Made for the first listener that names a node. */
  eventNames: EventNames | undefined;
}

const namesIn = ({ nodes }: CompiledTree): string[] => nodes.flatMap(({ info }) => [info.name, info.path]);

/** Finds the names given to `world.events` that no node of the world has had. */
export class EventNames {
  private readonly trees = new WeakList<CompiledTree>();
  /** Each with the number of its listeners. */
  private readonly unknown = new Map<string, { listeners: number }>();

  constructor(private readonly engine: NamedEngine) {
    for (const { tree } of engine.agents) this.addTree(tree);
  }

  /** To be called with each tree whose nodes may emit events in this world. */
  addTree(tree: CompiledTree): void {
    if (this.trees.has(tree)) return;
    this.trees.add(tree);
    if (this.unknown.size > 0) for (const name of namesIn(tree)) this.unknown.delete(name);
  }

  /** Notes that a listener wants a name. Returns what to call when it leaves. */
  expect(name: string): (() => void) | undefined {
    for (const tree of this.trees) if (tree.at(name) || tree.named(name).length > 0) return undefined;
    const entry = this.unknown.get(name) ?? { listeners: 0 };
    this.unknown.set(name, entry);
    entry.listeners++;
    return () => --entry.listeners === 0 && this.unknown.delete(name);
  }

  /** Called as the world is destroyed. Until then, a spawn or a reload could still bring any name. */
  reportUnknown(): void {
    for (const name of this.unknown.keys()) {
      const hint = suggestion(name, [...this.trees].flatMap(namesIn));
      const error = new Error(`No tree in this world had a node "${name}", so it matched no event.${hint}`);
      this.engine.report(error, 'the filter of world.events');
    }
  }
}
