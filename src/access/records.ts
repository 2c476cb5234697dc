import type { Cause, Outcome, State } from '../api/events.js';
import type { Phase } from '../api/nodes.js';

// Agents and worlds as plain data, in the words of docs/semantics.md. Nodes and keys are named by their position
// in a `TreeShape`, which gives their paths and ids. No slot number or flag of the runtime appears here.

/** A JSON value as it is, `[]` for `undefined`, or `[n]` for entry n of the pool. */
export type Stored = string | number | boolean | null | number[];

/** What was thrown: an `Error`'s name and message, or another value's description. */
export type ErrorRecord = { thrown: Stored; name?: string };

/** When a timer fires or per-frame work is served: a time and a position in the order, or what is left of a delay. */
export type When = ['timer' | 'frame', number, number] | ['paused', number | 'frame'] | ['never'];

/** Where a node is in its lifecycle. Nodes that stand alike share one. */
export interface NodeStatus {
  /** `'none'` if it is to start once its parent resumes. */
  state: State;
  /** L7. */
  outcome?: Outcome;
  /** The state that a stopping or suspended node left. */
  from?: State;
  /** A failure would come from an error (R6). */
  byError?: true;
  /** Its success is BehaviorTree.CPP's "skipped". */
  skipped?: true;
  /** Its parent has chosen to suspend it (S5). */
  preempted?: true;
  /** It ended while its parent was suspending (L8). */
  resultPending?: true;
  /** Requests that wait for its clean-up (L6). */
  stopRequested?: true;
  startRequested?: true;
  /** It waits for the next frame to start or go on (R7). */
  postponed?: true;
  cleaningUp?: true;
  aborting?: true;
  /** L5. */
  owesStop?: true;
  initialized?: true;
  hasRun?: true;
  /** L10. */
  hasScript?: true;
  unwinding?: true;
}

/** A phase that is in flight. */
export interface WorkRecord {
  phase: Phase;
  /** By a subtree, by a Promise or Observable, or each frame. */
  by: 'subtree' | 'async' | When;
  resumed: boolean;
  deadline?: When;
}

/** What some nodes have besides a status. */
export interface NodeDetails {
  memory?: Stored;
  /** For a loop: whether a frame or timer has come since its round began, and its rounds without one (T3). */
  rounds?: [boolean, number];
  /** Its round has taken an event or a queue item (T3). */
  tookInput?: true;
  work?: WorkRecord;
  wake?: When;
  /** The children that are marked as failed (S4), each with the time of its retry. */
  failed?: { node: number; retry?: When }[];
  /** How many leading children a selector has found not ready, unless they are those before its running one. */
  notReady?: number;
  cause?: Cause;
  /** The child that is to follow the one that is leaving, and why, if that has changed since. */
  successor?: { child: number; cause?: Cause };
  /** The position in `cells` of the queue that its item came from, if its key has left that. `null`: none. */
  origin?: number | null;
  /** What its own work or guard threw, or else what failed a node below it. */
  error?: ErrorRecord;
  errorBelow?: ErrorRecord;
  /** The text of the `fail` that it would fail by. */
  message?: string;
  scripts?: ScriptRecord[];
}

/** A script of one of a node's hooks, or a node that one has mounted. */
export interface ScriptRecord {
  phase: Phase;
  state: 'running' | 'suspended' | 'stopping';
  /** Starting it again would repeat work. */
  hasFinishedStep: boolean;
  /** It has no value for the keys that are not its own. */
  mounted?: AgentRecord;
}

/** An active node, with the position of its status in the table. */
export type NodeRecord = [node: number, status: number, details?: NodeDetails];

/** A guard's last reading, and what waits on it. */
export interface GuardRecord {
  node: number;
  /** Its position among the node's guards. Default: 0. */
  guard?: number;
  /** An object is not stored: the guard is read again to get it. */
  value: Stored | { object: true } | ErrorRecord;
  reads: number[];
  watcher?: number;
  failedBranch?: number;
  polled?: true;
  outdated?: 'written' | 'expired' | 'elapsed';
  recheck?: When;
  debounce?: When;
}

/** What a key holds: a value, a position in `cells`, or its Observable's error. */
export type KeyRecord = Stored | { cell: number } | ErrorRecord;

/** One agent. */
export interface AgentRecord {
  id: string;
  /** The world made its id up. */
  unnamed?: true;
  /** It had a `self`, and so needs one. */
  hasSelf?: true;
  tree: number;
  serial: number;
  /** One for each key of the tree. */
  keys: KeyRecord[];
  /** Parents first. */
  nodes: NodeRecord[];
  /** How each node last ended, as one of `OUTCOME_LETTERS`. Those beyond its end never have. */
  outcomes: string;
  guards?: GuardRecord[];
  poll?: When;
  /** The guards that are polled whenever they are watched (R2). */
  untracked?: [node: number, guard: number][];
  /** The Observable guards that have failed, and are to be subscribed again. */
  resubscribe?: [node: number, guard: number, when: When][];
  /** In how many frames in a row it has run out of restarts, and whether it has in this one (R7). */
  throttle?: [frames: number, ranOut: boolean, next: When];
  random?: number[];
  evaluation?: 'frame' | number;
  /** A periodic agent's next turn, and the keys written since its last. */
  turn?: [When, number[]];
  sensors?: SensorRecord[];
  /** Its `timeScale`, and what its own clock showed at some world time. */
  time?: [scale: number, since: number, local: number];
  /** The cooldowns and counts of mounted nodes, by name or tag. */
  kept?: [id: string, value: Stored, isTime: boolean][];
  /** The claims that wait in a line, each with its turn, or that have reserved a unit. */
  claims?: { node: number; turn?: number; reserved?: Stored }[];
}

/** A sensor that has a fallback. */
export interface SensorRecord {
  key: string;
  fallback: Stored;
  staleAfter?: number;
  /** The time of its last reading, unless it has gone stale since. */
  heardAt?: number;
}

/** A shared board. */
export interface BoardRecord {
  name: string;
  serial: number;
  cells: number[];
  sensors?: SensorRecord[];
}

/** For no outcome yet, success, failure and stopped. */
export const OUTCOME_LETTERS = '.sfx';

/** A tree's paths and keys, by which it is matched with another version of itself. */
export interface TreeShape {
  name: string;
  /** What the paths of a mounted tree begin with. */
  prefix?: string;
  /** Parents first. The parent of the root is -1. The role is the phase that the node serves, or `retired`. */
  nodes: [parent: number, segment: string, kind: string, role: string | null, guards: number][];
  keys: string[];
  /** What is known of its code. Version 1 has none. */
  code?: {
    /** By node: a hash of its hooks, guards and options, or 0 if it has none. */
    fingerprints: number[];
    /** The nodes that have `stop` work. */
    stops: number[];
    /** The nodes that give an item back, each with its queue. */
    borrows: [node: number, key: number][];
    /** The private keys that last only while their scope is active. */
    resets: number[];
  };
}

/** A key that is shared, or used as a queue. */
export interface CellRecord {
  /** The serial of the board or agent that it belongs to. */
  owner: number;
  key: string;
  value?: Stored;
  /** An item that has come back has a rank: how many were `taken` before it. */
  queue?: [item: Stored, time: number, rank?: number][];
  taken?: number;
}

/** What the agents of one snapshot or recording refer to. */
export interface Tables {
  trees: TreeShape[];
  statuses: NodeStatus[];
  cells: CellRecord[];
  /** The values that JSON would damage. */
  pool: unknown[];
}

/** A world's clock and counters. */
export interface ClockRecord {
  time: number;
  /** On a real-time clock: that time on the scale of a `Date`. */
  date?: number;
  seed: number;
  stopTimeout: number | null;
  nextFrame: number | null;
  made: { timers: number; stores: number; ids: number };
}

/** The agent and the position at which the audit goes on, and in how many agents it has found each guard wrong. */
export interface AuditRecord {
  next: [number, number];
  found: [tree: number, node: number, guard: number, count: number][];
}

/** One entry of an incremental save, with the values that it adds to the pool. `gone` is an agent's or board's serial. */
export interface SaveEntry {
  agent?: AgentRecord;
  board?: BoardRecord;
  cell?: CellRecord;
  /** The cell's position in the table. */
  index?: number;
  gone?: number;
  values?: unknown[];
}

/** What ends an incremental save. Its audit names the next agent by serial. */
export interface SaveEnd extends ClockRecord {
  audit: AuditRecord;
  /** It differs between two saves if a frame or a timer has come between them. */
  lastTick: number;
}

/** A clock and counters, with the world's boards and agents. */
export interface WorldRecord<Agent = AgentRecord> extends ClockRecord {
  audit?: AuditRecord;
  boards: BoardRecord[];
  agents: Agent[];
  /** The lengths of the last two lists, which show whether either has been cut short. */
  counts: [agents: number, boards: number];
}

/** The error for data that has the right format and version, but cannot be what was written. */
export class DamagedData extends Error {
  constructor(cause: string, options?: { cause?: unknown }) {
    super(`The data is damaged or incomplete: ${cause}`, options);
  }
}

/** An entry of one of the data's own tables. */
export function entry<T>(table: readonly T[], index: number, what: string): T {
  if (!(index in table)) throw new DamagedData(`it refers to ${what} ${index}, but has ${table.length}.`);
  return table[index]!;
}
