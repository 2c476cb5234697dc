import type { Board } from './board.js';
import type { SharedStore } from './shared.js';

/** A world's shared boards. It holds them weakly, so that one which nobody uses any more is collected. */
export class BoardRegistry {
  private readonly refs = new Set<WeakRef<SharedStore>>();
  private readonly registry = new FinalizationRegistry<WeakRef<SharedStore>>((ref) => this.refs.delete(ref));
  /** Weak too, since the map holds every board. */
  private map: WeakRef<Map<string, Board>> | undefined = undefined;

  /** Boards that a restore has made. They are kept, since nobody has had the chance to ask for them. */
  readonly restored: SharedStore[] = [];

  get byName(): ReadonlyMap<string, Board> {
    let map = this.map?.deref();
    if (map === undefined) {
      map = new Map(Array.from(this, ({ name, blackboard }) => [name, blackboard]));
      this.map = new WeakRef(map);
    }
    return map;
  }

  add(store: SharedStore): SharedStore {
    const ref = new WeakRef(store);
    this.refs.add(ref);
    this.registry.register(store, ref);
    this.map?.deref()?.set(store.name, store.blackboard);
    return store;
  }

  *[Symbol.iterator](): Generator<SharedStore> {
    for (const ref of this.refs) {
      const store = ref.deref();
      if (store) yield store;
    }
  }
}
