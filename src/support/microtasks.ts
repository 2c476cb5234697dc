/**
 * No host says when its microtask queue is empty, and a timer would come too late. So this goes to the back of
 * that queue again and again, more often than any hook awaits without really waiting.
 */
const ROUNDS = 1000;

/** Calls back once the pending microtasks have run. All who wait share the rounds. */
export class MicrotaskWait<T> {
  private readonly waiting = new Set<T>();
  private roundsLeft = 0;

  constructor(private readonly callback: (waiter: T) => void) {}

  add(waiter: T): void {
    const isRunning = this.roundsLeft > 0;
    this.waiting.add(waiter);
    this.roundsLeft = ROUNDS;
    if (!isRunning) void this.run();
  }

  delete(waiter: T): void {
    this.waiting.delete(waiter);
  }

  private async run(): Promise<void> {
    do await undefined;
    while (--this.roundsLeft > 0 && this.waiting.size > 0);
    this.roundsLeft = 0;
    const waiters = [...this.waiting];
    this.waiting.clear();
    waiters.forEach(this.callback);
  }
}
