/** Something that can wait in `Timers`. */
export interface Timer {
  /** Its index in the heap, or -1 while it is not waiting. */
  position: number;
  /** Breaks ties between equal due times: the earlier made fires first (T2). */
  order: number;
  onTimer(): void;
}

const ARITY = 4;

/** A heap of timers, by due time and then by creation, from which any one can be removed. */
export class Timers {
  /** How many timers have been made so far. */
  made = 0;
  private readonly timers: Timer[] = [];
  /** Apart from the timers, so that comparing reads one dense array of numbers. */
  private readonly dues: number[] = [];

  get size(): number {
    return this.timers.length;
  }

  get nextDue(): number {
    return this.timers.length > 0 ? this.dues[0]! : Infinity;
  }

  dueOf(timer: Timer): number {
    return this.dues[timer.position]!;
  }

  add(timer: Timer, due: number, order = this.made++): void {
    timer.order = order;
    this.timers.push(timer);
    this.dues.push(due);
    this.sift(timer, due, this.timers.length - 1);
  }

  remove(timer: Timer): void {
    const { position } = timer;
    if (position < 0) return;
    timer.position = -1;
    const last = this.timers.pop()!;
    const due = this.dues.pop()!;
    if (last !== timer) this.sift(last, due, position);
  }

  takeNext(): Timer {
    const timer = this.timers[0]!;
    this.remove(timer);
    return timer;
  }

  /** Moves a timer up or down from the gap at `position` to where it belongs. */
  private sift(timer: Timer, due: number, position: number): void {
    const { timers, dues } = this;
    while (position > 0) {
      const parent = ((position - 1) / ARITY) | 0;
      if (this.precedes(parent, timer, due)) break;
      this.put(timers[parent]!, dues[parent]!, position);
      position = parent;
    }
    for (let first = position * ARITY + 1; first < dues.length; first = position * ARITY + 1) {
      let least = first;
      for (let other = Math.min(first + ARITY, dues.length) - 1; other > first; other--) {
        if (this.precedes(other, timers[least]!, dues[least]!)) least = other;
      }
      if (!this.precedes(least, timer, due)) break;
      this.put(timers[least]!, dues[least]!, position);
      position = least;
    }
    this.put(timer, due, position);
  }

  private precedes(position: number, timer: Timer, due: number): boolean {
    const own = this.dues[position]!;
    return own < due || (own === due && this.timers[position]!.order < timer.order);
  }

  private put(timer: Timer, due: number, position: number): void {
    this.timers[position] = timer;
    this.dues[position] = due;
    timer.position = position;
  }
}
