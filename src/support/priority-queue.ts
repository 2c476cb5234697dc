/** The item with the lowest `rank` comes out first. */
export class PriorityQueue<T extends { readonly rank: number }> {
  size = 0;
  /** Kept apart, since a queue mostly holds only one. */
  first: T | undefined = undefined;
  /** The others, as a binary heap. It is never shortened, so a queue that empties and fills allocates nothing. */
  private readonly heap: (T | undefined)[] = [];

  add(item: T): void {
    if (this.size++ === 0) this.first = item;
    else this.addToHeap(item);
  }

  take(): T {
    const first = this.first!;
    this.first = --this.size === 0 ? undefined : this.takeFromHeap();
    return first;
  }

  private addToHeap(item: T): void {
    const { heap, first } = this;
    if (item.rank < first!.rank) {
      this.first = item;
      item = first!;
    }
    let position = this.size - 2;
    for (let above; position > 0 && heap[(above = (position - 1) >> 1)]!.rank > item.rank; position = above)
      heap[position] = heap[above];
    heap[position] = item;
  }

  private takeFromHeap(): T {
    const { heap } = this;
    const end = this.size - 1;
    const top = heap[0]!;
    const item = heap[end]!;
    let position = 0;
    for (let below = 1; below < end; below = 2 * position + 1) {
      if (below + 1 < end && heap[below + 1]!.rank < heap[below]!.rank) below++;
      if (item.rank <= heap[below]!.rank) break;
      heap[position] = heap[below];
      position = below;
    }
    heap[position] = item;
    heap[end] = undefined;
    return top;
  }
}
