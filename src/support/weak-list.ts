/** A list that keeps none of its items from being collected. */
export class WeakList<T extends object> {
  private readonly refs = new Set<WeakRef<T>>();
  private readonly known = new WeakSet<T>();
  private readonly registry = new FinalizationRegistry<WeakRef<T>>((ref) => this.refs.delete(ref));

  has(item: T): boolean {
    return this.known.has(item);
  }

  add(item: T): void {
    if (this.has(item)) return;
    const ref = new WeakRef(item);
    this.known.add(item);
    this.refs.add(ref);
    this.registry.register(item, ref);
  }

  *[Symbol.iterator](): Generator<T> {
    for (const ref of this.refs) {
      const item = ref.deref();
      if (item) yield item;
    }
  }
}
