import type { SharedStore } from './shared.js';

/** A world's shared boards. It holds them weakly, so that one which nobody uses any more is collected. */
export class Roster {
  private readonly refs = new Set<WeakRef<SharedStore>>();
  private readonly registry = new FinalizationRegistry<WeakRef<SharedStore>>((ref) => this.refs.delete(ref));

  /** Boards that a restore has made. They are kept, since nobody has had the chance to ask for them. */
  readonly restored: SharedStore[] = [];

  add(store: SharedStore): SharedStore {
    const ref = new WeakRef(store);
    this.refs.add(ref);
    this.registry.register(store, ref);
    return store;
  }

  *[Symbol.iterator](): Generator<SharedStore> {
    for (const ref of this.refs) {
      const store = ref.deref();
      if (store) yield store;
    }
  }
}
