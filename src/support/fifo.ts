/** A first-in, first-out list for work that is drained completely. `Array.shift` is linear on long arrays. */
export class Fifo<T> {
  private readonly items: (T | undefined)[] = [];
  private start = 0;
  private end = 0;

  get isEmpty(): boolean {
    return this.end === 0;
  }

  get size(): number {
    return this.end - this.start;
  }

  add(item: T): void {
    this.items[this.end++] = item;
  }

  take(): T {
    const item = this.items[this.start]!;
    this.items[this.start++] = undefined;
    if (this.start === this.end) this.start = this.end = 0;
    return item;
  }
}
