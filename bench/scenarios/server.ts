// What a game or a server does to a world of guards while it runs.
import type { GuardAdapter, GuardSetup } from './guard.js';

/** Spawns the guards and starts their first branches. No call here runs an init or a stop. */
export type ServerAdapter = (setup: GuardSetup) => ReturnType<GuardAdapter> & {
  /** Takes a snapshot, and sets the world back to it. */
  rollBack(): void;
  /** The slices of an incremental save, as JSON text. */
  save(): Iterable<string>;
  /** Replaces the world by one that is restored from such slices. */
  restore(slices: string[]): void;
  /** Moves the guards to a new copy of their tree, a slice at each step. */
  reload(): Iterable<unknown>;
};
