// How a log is packed. Each entry begins with a number: its `Code`, plus `Code.Count` times a detail. The entries
// that a frame is full of have codes of their own. An agent is given as the difference from the last one's serial.
// These numbers and orders are stored, so a change to them needs a migration.

/** What follows the first number. */
export const enum Code {
  /** The detail is a `Mark`. */
  Mark,
  /** The detail is made of `WriteBits`. The target and the value follow, and the number of a `queue` entry. */
  Write,
  /** The detail is twice the position in `VISITS`, plus 1 if fresh. The agent follows, and any node and guard. */
  Visit,
  /** The detail is a position in `EVENTS`. The node follows. */
  Event,
  /** The same, with the cause that was given last. */
  CausedEvent,
  /** The detail is the position in `WORK_PHASES`, plus their number times that in `RESULTS`. The node follows. */
  Work,
  /** The detail is a cause's position among those given so far. It is the last one given from now on. */
  Cause,
  Count,
}

/** The entries and signs that need no detail. */
export const enum Mark {
  /** Any entry follows, as data. */
  Entry,
  /** The next call comes in, at the same time. */
  NextMoment,
  /** The time follows, and how far the moment and the tick have moved. */
  Time,
  /** A new cause follows. */
  Cause,
  /** User code is called. The next `work` or `duration` entry belongs here, but was not known yet. */
  Call,
  /** The value of a `duration` entry follows. */
  Duration,
  /** The agent and node of a `result` entry follow. It is a success, and came between visits. */
  Success,
}

/** What kind of write it is. */
export const enum WriteBits {
  Shared = 1,
  During = 2,
  Own = 4,
  /** Times the position in `CHANGES`. */
  Change = 8,
}

export const CHANGES = ['set', 'push', 'take', 'putBack'] as const;

/** A state, or the outcome of a node that is done. */
export const EVENTS = [
  'initializing',
  'running',
  'stopping',
  'success',
  'stopped',
  'failure',
  'suspending',
  'suspended',
  'resuming',
] as const;

export const WORK_PHASES = ['init', 'run', 'stop', 'suspend', 'resume'] as const;

export const RESULTS = ['success', 'waiting', 'frame', 'failure', 'event', 'outsideEvent'] as const;
