// An agent is on branch 0 while its `level` is above `THRESHOLD`, and otherwise on branch 1.
import type { Ledger } from '../harness/ledger.js';

/** The highest level of branch 1. */
export const THRESHOLD = 50;

/** How much there is that a write to `level` does not concern. */
export interface Surroundings {
  /** Guarded branches of higher priority, which read other keys and never hold. */
  readonly branches: number;
  readonly keys: number;
  readonly agents: number;
}

/** Spawns the agents at level 0. Each call of any guard is a `ledger.tick()`. Returns what writes a level. */
export type OneWriteAdapter = (size: Surroundings, ledger: Ledger) => (agent: number, level: number) => void;
