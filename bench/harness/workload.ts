import type { Ledger } from './ledger.js';

/** Milliseconds of game time in one frame. */
export const FRAME = 16;

/** Plays the next frame. It holds the agents, which keeps them alive while they are weighed. */
export type Play = () => void | Promise<void>;

/** What a file in `workloads/` exports. `Adapter` is what each engine supplies for the scenario. */
export interface Workload<Adapter = unknown> {
  readonly summary: string;
  /** An engine takes part if it has the file `engines/<engine>/<scenario>.ts`. */
  readonly scenario: string;
  readonly agents: number;
  /** Another workload to compare with, in place of the other engines. */
  readonly baseline?: string;
  /** Runs this library alone. */
  readonly solo?: boolean;
  /** Runs only these beside this library and the hand-written code. */
  readonly peers?: readonly string[];
  /** Works out the inputs, which are neither timed nor weighed, and returns what spawns the agents. */
  prepare(agents: number): (adapter: Adapter, ledger: Ledger) => Play;
  /** The fewest calls of per-frame work that an honest run makes, for each agent and frame. */
  readonly ticksPerFrame?: number;
}

/** What a trial found. */
export interface Finding {
  /** By column heading. */
  readonly figures: Readonly<Record<string, number>>;
  /** How the engine's decisions were wrong, if they were. */
  readonly disagreement?: string;
}

/** One row of a measure's table, which gets a process of its own. */
export interface Trial {
  readonly engine: string;
  readonly label: string;
  run(): Finding | Promise<Finding>;
}

/** What a file in `measures/` exports: a job that is not timed in frames. It loads engines only in `run`. */
export interface Measure {
  readonly summary: string;
  /** Quick trials are small, and their figures are not shown. */
  trials(quick: boolean): Trial[];
}
