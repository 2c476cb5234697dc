import * as v from 'valibot';
import { isRecord, PHASES } from '../../internal.js';

// The stored form of agents, version 1. Nodes and keys are named by their index in the snapshot's own table
// of each tree, which gives their paths and ids; no slot number or bit of the kernel is ever stored.

// A snapshot has millions of values, and a union builds a message for each option that does not fit. So the
// commonest schemas are plain tests, or pick their option first.

const isIndex = (value: unknown): boolean => Number.isInteger(value) && (value as number) >= 0;

/** A position in one of the tables. */
export const Index = v.custom<number>(isIndex, 'Expected a whole number, 0 or more');
const Time = v.custom<number>(Number.isFinite, 'Expected a finite number');

/** A JSON value as it is, `[]` for `undefined`, or `[n]` for entry n of the pool. */
export const Stored = v.custom<string | number | boolean | null | number[]>(
  (value) => (Array.isArray(value) ? value.every(isIndex) : value !== undefined && !isRecord(value)),
  'Expected a stored value',
);
export type Stored = v.InferOutput<typeof Stored>;

/** What was thrown: an `Error`'s name and message, or another value's description. */
export const SavedError = v.object({ thrown: Stored, name: v.optional(v.string()) });
export type SavedError = v.InferOutput<typeof SavedError>;

const storedOr = <Other extends v.GenericSchema>(other: Other) =>
  v.lazy((value) => (isRecord(value) ? other : Stored));

const SavedKey = storedOr(v.union([v.object({ cell: Index }), SavedError]));
/** What a key holds: a value, a place in `cells`, or its stream's error. */
export type SavedKey = v.InferOutput<typeof SavedKey>;

const When = v.union([
  v.tuple([v.picklist(['timer', 'frame']), Time, Index]),
  v.tuple([v.literal('paused'), v.union([Time, v.literal('frame')])]),
  v.tuple([v.literal('never')]),
]);
/** When an alarm rings, or per-frame work is served. */
export type When = v.InferOutput<typeof When>;

/** What an alarm is for. */
export const AlarmKind = v.picklist(['wake', 'retry', 'filter', 'recheck', 'deadline', 'poll']);
export type AlarmKind = v.InferOutput<typeof AlarmKind>;

const SavedGuard = v.object({
  node: Index,
  guard: v.optional(Index),
  /** An object is not stored: the guard is read again to get it. */
  value: storedOr(v.union([v.object({ object: v.literal(true) }), SavedError])),
  reads: v.array(Index),
  watcher: v.optional(Index),
  passedOver: v.optional(Index),
  polled: v.optional(v.literal(true)),
  outdated: v.optional(v.picklist(['written', 'expired', 'elapsed'])),
});
/** A guard's last reading, and who waits on it. */
export type SavedGuard = v.InferOutput<typeof SavedGuard>;

const SavedWork = v.object({
  node: Index,
  phase: v.picklist(PHASES),
  /** By a subtree, by a Promise or Observable, or each frame. */
  by: v.union([v.literal('subtree'), v.literal('async'), When]),
  resumed: v.boolean(),
});
/** A phase that is in flight. */
export type SavedWork = v.InferOutput<typeof SavedWork>;

/** Why a node stopped, or took over. */
export const Cause = v.object({
  kind: v.string(),
  path: v.optional(v.string()),
  keys: v.optional(v.array(v.string())),
});

/** One agent. */
export const SavedAgent = v.object({
  id: v.string(),
  tree: Index,
  serial: Index,
  /** One for each key of the tree. */
  keys: v.array(SavedKey),
  /** By turns, a node that has ever been active and its entry in `states`. */
  nodes: v.array(v.number()),
  guards: v.optional(v.array(SavedGuard)),
  memory: v.optional(v.array(v.tuple([Index, Stored]))),
  /** For each loop: whether a frame or timer has come since its round began, and its rounds without one. */
  rounds: v.optional(v.array(v.tuple([Index, v.boolean(), Index]))),
  work: v.optional(v.array(SavedWork)),
  alarms: v.optional(v.array(v.tuple([AlarmKind, Index, Index, When]))),
  causes: v.optional(v.array(v.tuple([Index, Cause]))),
  errors: v.optional(v.array(v.tuple([Index, SavedError]))),
  random: v.optional(v.pipe(v.array(v.number()), v.length(4))),
  evaluation: v.optional(v.union([v.literal('frame'), v.pipe(Time, v.gtValue(0))])),
  /** A periodic agent's next turn, and the keys written since its last. */
  turn: v.optional(v.tuple([When, v.array(Index)])),
});
export type SavedAgent = v.InferOutput<typeof SavedAgent>;

const SavedTree = v.object({
  name: v.string(),
  /** Parents first: the parent's index (-1 for the root), the last part of the path, the kind, the phase that it serves or `retired`, and how many guards it has. */
  nodes: v.array(v.tuple([v.number(), v.string(), v.string(), v.nullable(v.string()), Index])),
  keys: v.array(v.string()),
});
/** A tree's shape, by which it is matched with another version of itself. */
export type SavedTree = v.InferOutput<typeof SavedTree>;

const SavedCell = v.object({
  /** The serial of the board or agent that it belongs to. */
  owner: Index,
  key: v.string(),
  value: v.optional(Stored),
  queue: v.optional(v.array(v.tuple([Stored, Time]))),
});
/** A key that is shared, or used as a queue. */
export type SavedCell = v.InferOutput<typeof SavedCell>;

/** What the agents of one snapshot or recording refer to. */
export const Tables = v.object({
  trees: v.array(SavedTree),
  /** Each distinct state of a node, in words. */
  states: v.array(v.string()),
  cells: v.array(SavedCell),
  /** The values that JSON would damage, as seroval encodes them. One in a list shares nothing with the rest. */
  pool: v.array(v.unknown()),
});
export type Tables = v.InferOutput<typeof Tables>;

/** Checks a value but keeps the original, so that the checker's copy is short-lived. */
function uncopied<Schema extends v.GenericSchema>(schema: Schema) {
  const anything = v.custom<v.InferOutput<Schema>>(() => true);
  return v.lazy((value) => (v.is(schema, value) ? anything : schema));
}

/** A world's clock and counters, its boards and its agents. */
export const SavedWorld = v.object({
  time: v.pipe(Time, v.minValue(0)),
  seed: Time,
  stopTimeout: v.nullable(Time),
  nextFrame: v.nullable(Time),
  made: v.object({ timers: Index, stores: Index, ids: Index }),
  boards: v.array(v.object({ name: v.string(), serial: Index, cells: v.array(Index) })),
  agents: v.array(uncopied(SavedAgent)),
  /** The lengths of the lists, which show whether any has been cut short. */
  counts: v.tuple([Index, Index]),
});
export type SavedWorld = v.InferOutput<typeof SavedWorld>;
