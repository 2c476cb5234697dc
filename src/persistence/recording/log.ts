import * as v from 'valibot';
import { DamagedData, isRecord, readError, STATES, Thrown } from '../../internal.js';
import type { ErrorRecord, WorkResult } from '../../internal.js';
import { unseal } from '../format/envelope.js';
import {
  AgentSchema,
  CauseSchema,
  ErrorSchema,
  Index,
  OutcomeSchema,
  StoredSchema,
  TablesSchema,
  WorldSchema,
} from '../format/schema.js';

// The stored form of a recording, version 2: a snapshot, and all that has come into the world since, in order.
// Agents are named by id, and nodes and keys by their index in the tables.

const Id = v.string();

const Target = v.union([Index, v.tuple([Id, Index])]);
/** A write goes to a shared key, or to a key of one agent. */
export type Target = v.InferOutput<typeof Target>;

const Outcome = v.union([
  v.picklist(['success', 'failure', 'waiting', 'frame', 'event', 'outsideEvent']),
  ErrorSchema,
]);
/** How work came out. "waiting" is for a Promise or an Observable, and "frame" for `RUNNING`. */
export type SavedOutcome = v.InferOutput<typeof Outcome>;

/** What came from outside. `during` says that an agent was being served, so a hook or an observer did it. */
const during = { during: v.optional(v.literal(true)) };
const Inputs = [
  v.object({ is: v.literal('set'), to: Target, value: v.union([StoredSchema, ErrorSchema]), ...during }),
  /** `'same'` is a `set` of the object that the key holds. */
  v.object({ is: v.picklist(['touch', 'same']), to: Target, value: StoredSchema, ...during }),
  /** An object that was stored earlier has other contents now. */
  v.object({ is: v.literal('change'), object: StoredSchema, contents: StoredSchema, ...during }),
  v.object({
    is: v.literal('queue'),
    to: Target,
    change: v.picklist(['push', 'take', 'putBack']),
    item: StoredSchema,
    number: StoredSchema,
    rank: v.optional(v.number()),
    ...during,
  }),
  v.object({
    is: v.picklist(['start', 'stop', 'suspend', 'resume', 'destroy', 'random', 'turn', 'microtasks']),
    agent: Id,
    ...during,
  }),
  v.object({
    is: v.literal('evaluation'),
    agent: Id,
    value: v.union([v.picklist(['events', 'frame']), v.number()]),
    ...during,
  }),
  v.object({ is: v.literal('share'), agent: Id, cells: v.array(v.tuple([Index, Index])), ...during }),
  v.object({ is: v.literal('asyncWrite'), agent: Id, node: Index, ...during }),
  v.object({ is: v.literal('spawn'), agent: AgentSchema, ...during }),
  v.object({ is: v.literal('result'), agent: Id, node: Index, outcome: Outcome, ...during }),
] as const;

/** An entry that came from outside. */
export type InputEntry = v.InferOutput<(typeof Inputs)[number]>;

const Entry = v.variant('is', [
  ...Inputs,
  /** Time has passed, or a new call has come in. `moment` and `tick` count from the snapshot. `late`: it has skipped a stall. */
  v.object({
    is: v.literal('time'),
    time: v.number(),
    moment: Index,
    tick: Index,
    late: v.optional(v.literal(true)),
    ...during,
  }),
  /** An agent is served. `fresh` says that this is no consequence of what went before (R7). */
  v.object({
    is: v.literal('visit'),
    agent: Id,
    by: v.picklist([
      'queue',
      'frame',
      'wake',
      'retry',
      'debounce',
      'recheck',
      'deadline',
      'poll',
      'throttle',
      'audit',
    ]),
    node: Index,
    guard: Index,
    fresh: v.boolean(),
  }),
  /** What user code returned. What it did meanwhile follows. */
  v.object({ is: v.literal('work'), node: Index, phase: v.string(), outcome: Outcome }),
  v.object({ is: v.literal('duration'), value: v.union([StoredSchema, ErrorSchema]) }),
  /** A guard that reads more than keys has a new value. An object that could not be stored is "object". */
  v.object({
    is: v.literal('guard'),
    node: Index,
    guard: Index,
    value: v.union([v.tuple([v.picklist(['same', 'object'])]), StoredSchema, ErrorSchema]),
    reads: v.array(Index),
    untracked: v.boolean(),
  }),
  /** What the tree did, for a replay to be checked against: an event, or a write of its own. */
  v.object({
    is: v.literal('event'),
    node: Index,
    state: v.picklist(STATES),
    outcome: v.optional(OutcomeSchema),
    cause: v.optional(CauseSchema),
    error: v.optional(ErrorSchema),
  }),
  /** Its fields are for those who read the log without the tree. An object that is new to the log has no `value`. */
  v.object({
    is: v.literal('own'),
    to: v.optional(Target),
    change: v.optional(v.picklist(['set', 'same', 'touch', 'push', 'take', 'putBack'])),
    value: v.optional(StoredSchema),
  }),
]);
/** One line of the log. */
export type Entry = v.InferOutput<typeof Entry>;

/** One kind of entry. */
export type EntryOf<Kind extends Entry['is']> = Extract<Entry, { is: Kind }>;

/** A recording, less its format and version. */
const RecordingBody = v.object({
  world: WorldSchema,
  tables: TablesSchema,
  log: v.array(Entry),
  entries: Index,
  /** It was made before some of today's laws. */
  olderLaws: v.optional(v.literal(true)),
});

/** A recording that has been checked. */
export type RecordingData = v.InferOutput<typeof RecordingBody>;

/** Checks a recording, or its JSON text. */
export function openRecording(given: unknown): RecordingData {
  const data = unseal('recording', given, RecordingBody);
  if (data.log.length !== data.entries)
    throw new DamagedData(`its log has ${data.log.length} of ${data.entries} entries.`);
  return data;
}

const OTHERS: ReadonlySet<string> = new Set(['time', 'visit', 'work', 'duration', 'guard', 'event', 'own']);

/** Whether an entry came from outside. */
export const isInput = (entry: Entry | undefined): entry is InputEntry =>
  entry !== undefined && !OTHERS.has(entry.is);

/** Whether something stored is an error. */
export const isError = (stored: unknown): stored is ErrorRecord => isRecord(stored) && 'thrown' in stored;

/** The word that is logged in place of a guard's value, if that is an object which the log does not hold. */
export function tokenOf(value: EntryOf<'guard'>['value']): 'same' | 'object' | undefined {
  return Array.isArray(value) && typeof value[0] === 'string' ? value[0] : undefined;
}

/** How recorded work came out. */
export const resultOf = (outcome: SavedOutcome): WorkResult =>
  isError(outcome) ? new Thrown(readError(outcome)) : outcome;
