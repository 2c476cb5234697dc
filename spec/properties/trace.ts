// What the player saw. Nodes are given by name.
import type * as bt from 'rx-behavior-tree';
import type { Board, Key, Step } from './scenario.js';

/** One thing that the engine or a leaf did. */
export type Entry =
  | { type: 'event'; node: string; state: bt.State; time: number; outcome?: bt.Outcome; byReload?: true }
  /** A hook was called: to begin a piece of work, or again on a later frame. */
  | { type: 'began' | 'continued'; node: string; phase: bt.Phase }
  /** Work that had not been cancelled delivered a success. */
  | { type: 'succeeded'; node: string; phase: bt.Phase }
  /** Work that had not been cancelled raised an error. */
  | { type: 'threw'; node: string; message: string }
  /** A write of work that had been cancelled has counted. */
  | { type: 'wrote late'; node: string; phase: bt.Phase }
  /** A `consume` took an item other than its last. */
  | { type: 'took'; node: string; item: number }
  /** An event of any agent, in full. */
  | { type: 'heard'; node: string; message: string }
  | { type: 'reported'; node?: string; message: string; source: ErrorSource };

/** Where an error on `world.errors$` came from. */
export type ErrorSource =
  'scenario' | 'deadline' | 'livelock' | 'clean-up' | 'dropped write' | 'audit' | 'changed tree' | 'unknown';

/** An Observable, or a Promise whose signal is not aborted, that the engine still holds. */
export interface Held {
  node: string;
  use: bt.Phase | 'guard' | 'stream';
  promise?: boolean;
}

/** The world once it has settled. */
export interface Settled {
  time: number;
  /** The time of the host's scheduler. */
  hostTime: number;
  values: Pick<Board, Key | 'jobs' | 'tools' | 'seats'>;
  /** How many items have been pushed. They are numbered from 1. */
  pushed: number;
  root: bt.State;
  destroyed: boolean;
  held: Held[];
  /** Timers on the host's scheduler. A manual clock has none. */
  hostTimers: number;
  /** Promises from `agent.stop()` that have not resolved. */
  pendingStops: number;
  /** The player has ended a livelock, at a count of restarts that may differ from run to run. */
  wasLivelocked: boolean;
}

/** One input, and everything up to the moment when the world had settled again. */
export interface Turn {
  input: Step | { do: 'settle a promise' | 'expect done' | 'reload' | 'restore' | 'scale' | 'reset' };
  /** The nodes that a restore under another tree has dropped, without an event. */
  lost?: string[];
  entries: Entry[];
  after: Settled;
}
