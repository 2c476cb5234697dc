import type {
  AgentState,
  Alarm,
  Change,
  Engine,
  Input,
  Key,
  Place,
  Site,
  Stage,
  Store,
  Tap,
  Task,
  WorkResult,
} from '../../internal.js';
import type { Tape } from './tape.js';

/** One recorder, as the tap sees it. */
export interface Deck {
  readonly tapes: readonly Tape[];
  /** Drops a tape that has grown too large. */
  trim(): void;
  /** Something has happened to an agent that a log cannot express, so the recording begins anew. */
  reshaped(agent: AgentState): void;
  settled(): void;
  fail(error: unknown): void;
}

/** Passes all that happens in a world to its recorders. Whatever goes wrong in one never reaches the game. */
export class RecordingTap implements Tap {
  readonly isReplay = false;
  private decks: readonly Deck[] = [];

  private constructor(private readonly engine: Engine) {}

  static of(engine: Engine): RecordingTap {
    if (engine.tap?.isReplay) throw new Error('A replay cannot be recorded.');
    return (engine.tap ??= new RecordingTap(engine)) as RecordingTap;
  }

  add(deck: Deck): void {
    this.decks = [...this.decks, deck];
  }

  remove(deck: Deck): void {
    this.decks = this.decks.filter((other) => other !== deck);
    if (this.decks.length === 0) this.engine.tap = undefined;
  }

  wrote(store: Store, key: Key, change: Change): void {
    this.eachTape((tape) => tape.wrote(store, key, change));
  }

  input(agent: AgentState, input: Input): void {
    this.eachTape((tape) => tape.input(agent, input));
  }

  visit(agent: AgentState, by?: Alarm | Task): void {
    this.eachTape((tape) => tape.visit(agent, by));
  }

  event(agent: AgentState, place: Place, stage: Stage): void {
    this.eachTape((tape) => tape.event(agent, place, stage));
  }

  work(task: Task, call: () => WorkResult): WorkResult {
    const takers = this.eachTape((tape) => tape.work(task));
    const result = call();
    for (const take of takers) take?.(result);
    return result;
  }

  duration(agent: AgentState, call: () => number): number {
    const takers = this.eachTape((tape) => tape.duration(agent));
    this.engine.isDeciding = false;
    return this.watch(call, (value, threw) => {
      this.engine.isDeciding = true;
      for (const take of takers) take?.(value, threw);
    });
  }

  guard(agent: AgentState, site: Site, call: () => unknown): unknown {
    const { engine } = this;
    const { plainReads } = engine;
    return this.watch(call, (value, threw) => {
      const { mask } = agent.binding.layout.tracker;
      const reading = { value, threw, mask, isBlind: mask === 0 || engine.plainReads !== plainReads };
      this.eachTape((tape) => tape.guard(agent, site, reading));
    });
  }

  flushed(): void {}

  settled(): void {
    this.eachDeck((deck) => deck.settled());
    this.engine.drain();
  }

  reshaped(agent: AgentState): void {
    this.eachDeck((deck) => deck.reshaped(agent));
  }

  /** Makes a call, and shows `see` what it returned or threw. */
  private watch<T>(call: () => T, see: (value: unknown, threw: boolean) => void): T {
    let value: T;
    try {
      value = call();
    } catch (error) {
      see(error, true);
      throw error;
    }
    see(value, false);
    return value;
  }

  private eachTape<T>(note: (tape: Tape) => T): T[] {
    const results: T[] = [];
    this.eachDeck((deck) => {
      for (const tape of deck.tapes) results.push(note(tape));
      deck.trim();
    });
    return results;
  }

  private eachDeck(tell: (deck: Deck) => void): void {
    for (const deck of this.decks) {
      try {
        tell(deck);
      } catch (error) {
        deck.fail(error);
      }
    }
  }
}
