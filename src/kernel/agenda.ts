const SHORT = 16;

/** Nodes or guards that wait for their turn, which comes in the order of the tree. */
export class Agenda<T extends { readonly index: number }> {
  size = 0;
  /** The next one is last. */
  private readonly items: T[] = [];
  private isSorted = true;

  add(item: T): void {
    const { items } = this;
    let position = this.size++;
    if (position < SHORT) {
      for (; position > 0 && items[position - 1]!.index < item.index; position--)
        items[position] = items[position - 1]!;
    } else if (items[position - 1]!.index < item.index) {
      // Sorting once beats inserting each of a wide parallel's children.
      this.isSorted = false;
    }
    items[position] = item;
  }

  take(): T {
    if (!this.isSorted) {
      this.items.length = this.size;
      this.items.sort((a, b) => b.index - a.index);
      this.isSorted = true;
    }
    return this.items[--this.size]!;
  }
}
