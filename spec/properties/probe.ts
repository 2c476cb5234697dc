import { BehaviorSubject, Observable } from 'rxjs';
import type { Command } from './scenario.js';
import type { Entry, Held } from './trace.js';

/** Opens the message of every error that a scenario raises on purpose. */
export const SCENARIO_ERROR = 'scenario error';

/** The outside world of a random tree: its leaves and guards report here, and the player reads it. */
export class Probe {
  /** The state that Observable and polled guards read. */
  readonly sensor = new BehaviorSubject(0);
  readonly held = new Set<Held>();
  /** Carries out a hook's call on its own agent. */
  command: (command: Command, agentId?: string) => void = () => {};
  /** Is told of each call of a guard. */
  guardRead: (node: string) => void = () => {};
  /** Set while a restore calls the work that was in flight. */
  isRestoring = false;
  /** How far the world's clock is ahead of the one that work keeps its deadlines by. */
  shift = 0;
  /** When a timer or promise ends that would by itself end at `time`. */
  dueAt = (time: number): number => time;
  private entries: Entry[] = [];
  private promises: { due: number; settle: () => void }[] = [];
  private errorCount = 0;

  record(entry: Entry): void {
    this.entries.push(entry);
  }

  /** How many pieces of work have begun since the entries were last taken. */
  get callCount(): number {
    return this.entries.filter(({ type }) => type === 'began').length;
  }

  /** The entries since the last call. */
  takeEntries(): Entry[] {
    return this.entries.splice(0);
  }

  /** An error whose message no other has. */
  error(): Error {
    return new Error(`${SCENARIO_ERROR} <${++this.errorCount}>`);
  }

  /** The same stream, listed in `held` for as long as it is subscribed. */
  counted<T>(holder: Held, source: Observable<T>): Observable<T> {
    return new Observable<T>((subscriber) => {
      const held = { ...holder };
      this.held.add(held);
      subscriber.add(() => this.held.delete(held));
      return source.subscribe(subscriber);
    });
  }

  /** Promises settle outside the world's clock, as a server's answers do, even once cancelled. */
  settleAt(due: number, settle: () => void): void {
    this.promises.push({ due, settle });
  }

  /** Removes the promises that are due, and returns the functions that settle them. */
  takeDue(now: number): (() => void)[] {
    const due = this.promises.filter((promise) => promise.due <= now);
    this.promises = this.promises.filter((promise) => promise.due > now);
    return due.sort((a, b) => a.due - b.due).map((promise) => promise.settle);
  }
}
