import * as v from 'valibot';
import { Failure, isRecord, readError, STATES, Thrown } from '../../internal.js';
import type { ErrorRecord, Transition, WorkResult } from '../../internal.js';
import {
  AgentSchema,
  CauseSchema,
  ErrorSchema,
  Index,
  OutcomeSchema,
  StoredOrError,
  StoredSchema,
} from '../format/schema.js';

// The entries of a log: every input to a world since a snapshot, and everything that its trees did, in order. Agents
// are given by serial, and nodes and keys by their index in the tables.

/** The guard changes that wait for an async hook to end. */
export const PostponedSchema = v.optional(
  v.array(v.object({ agent: Index, node: Index, guard: Index, writer: Index, keys: v.array(Index) })),
);

const Target = v.union([Index, v.tuple([Index, Index])]);
/** A write goes to a shared key, or to a key of one agent. */
export type Target = v.InferOutput<typeof Target>;

const Outcome = v.union([
  v.picklist(['success', 'failure', 'waiting', 'frame', 'event', 'outsideEvent', 'step']),
  ErrorSchema,
  v.object({ failure: v.nullable(v.string()), error: v.optional(ErrorSchema) }),
]);
/** The result of work. "waiting" is for a Promise or an Observable, and "frame" for `RUNNING`. */
export type SavedOutcome = v.InferOutput<typeof Outcome>;

/** The reloads that an agent is in the middle of. */
export const ReloadSchema = v.object({
  agent: Index,
  from: Index,
  to: v.pipe(v.array(Index), v.minLength(1)),
  interim: v.optional(Index),
  holdsRoot: v.boolean(),
});

const eventFields = {
  state: v.picklist(STATES),
  outcome: v.optional(OutcomeSchema),
  cause: v.optional(CauseSchema),
  error: v.optional(ErrorSchema),
};

/** Marks an input that came while an agent was being processed, which means from a hook or an observer. */
const during = { during: v.optional(v.literal(true)) };
const Inputs = [
  v.object({ is: v.literal('set'), to: Target, value: StoredOrError, ...during }),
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
    is: v.picklist([
      'start',
      'stop',
      'suspend',
      'resume',
      'destroy',
      'reset',
      'random',
      'turn',
      'microtasks',
    ]),
    agent: Index,
    ...during,
  }),
  v.object({
    is: v.literal('evaluation'),
    agent: Index,
    value: v.union([v.picklist(['events', 'frame']), v.number()]),
    ...during,
  }),
  v.object({ is: v.literal('share'), agent: Index, cells: v.array(v.tuple([Index, Index])), ...during }),
  v.object({ is: v.picklist(['asyncWrite', 'script']), agent: Index, node: Index, ...during }),
  v.object({ is: v.literal('timeScale'), agent: Index, value: v.number(), ...during }),
  /** An event of a mounted node. A replay mounts no nodes, so it emits the recorded event instead. */
  v.object({
    is: v.literal('mounted'),
    agent: Index,
    info: v.object({
      name: v.string(),
      kind: v.string(),
      path: v.string(),
      tags: v.optional(v.array(v.string())),
    }),
    ...eventFields,
    ...during,
  }),
  v.object({
    is: v.literal('spawn'),
    agent: AgentSchema,
    reload: v.optional(ReloadSchema),
    postponed: PostponedSchema,
    ...during,
  }),
  v.object({ is: v.literal('reload'), agent: Index, tree: Index, ...during }),
  v.object({ is: v.literal('result'), agent: Index, node: Index, outcome: Outcome, ...during }),
] as const;

/** An entry that came from outside. */
export type InputEntry = v.InferOutput<(typeof Inputs)[number]>;

/** The reasons for which an agent is processed. The binary format depends on this order. */
export const VISITS = [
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
] as const;

export const EntrySchema = v.variant('is', [
  ...Inputs,
  /**
   * Time has passed, or a new call has begun. `moment` and `tick` count from the snapshot. `late` means that the clock
   * jumped forward after the host stalled.
   */
  v.object({
    is: v.literal('time'),
    time: v.number(),
    moment: Index,
    tick: Index,
    late: v.optional(v.literal(true)),
    ...during,
  }),
  /** An agent is processed. `fresh` means that no earlier visit caused this one (R7). */
  v.object({
    is: v.literal('visit'),
    agent: Index,
    by: v.picklist(VISITS),
    node: Index,
    guard: Index,
    fresh: v.boolean(),
  }),
  /** What user code returned. The entries that it caused while running follow. */
  v.object({ is: v.literal('work'), node: Index, phase: v.string(), outcome: Outcome }),
  v.object({ is: v.literal('duration'), value: StoredOrError }),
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
  v.object({ is: v.literal('event'), node: Index, ...eventFields }),
  /** A reload has moved an agent to a tree, or to a variant of the `original`. */
  v.object({ is: v.literal('moved'), agent: AgentSchema, original: Index }),
  /**
   * A write by the tree itself. Only `readRecording` uses its fields. An object that is new to the log has no `value`.
   */
  v.object({
    is: v.literal('own'),
    to: v.optional(Target),
    change: v.optional(v.picklist(['set', 'same', 'touch', 'push', 'take', 'putBack'])),
    value: v.optional(StoredSchema),
  }),
]);
/** One line of the log. */
export type Entry = v.InferOutput<typeof EntrySchema>;

/** One kind of entry. */
export type EntryOf<Kind extends Entry['is']> = Extract<Entry, { is: Kind }>;

const OTHERS: ReadonlySet<string> = new Set([
  'time',
  'visit',
  'work',
  'duration',
  'guard',
  'event',
  'moved',
  'own',
]);

/** Whether an entry came from outside. */
export const isInput = (entry: Entry | undefined): entry is InputEntry =>
  entry !== undefined && !OTHERS.has(entry.is);

/** The entry for a node's change of state. */
export function eventOf(node: number, to: Transition): EntryOf<'event'> {
  return to === 'success' || to === 'failure' || to === 'stopped'
    ? { is: 'event', node, state: 'done', outcome: to }
    : { is: 'event', node, state: to };
}

/** Whether something stored is an error. */
export const isError = (stored: unknown): stored is ErrorRecord => isRecord(stored) && 'thrown' in stored;

/** The word that is logged in place of a guard's value, if that is an object which the log does not hold. */
export function tokenOf(value: EntryOf<'guard'>['value']): 'same' | 'object' | undefined {
  return Array.isArray(value) && typeof value[0] === 'string' ? value[0] : undefined;
}

/** Turns a logged result back into a `WorkResult`. */
export function resultOf(outcome: SavedOutcome): WorkResult {
  if (typeof outcome === 'string') return outcome;
  if (isError(outcome)) return new Thrown(readError(outcome));
  return new Failure(outcome.failure ?? undefined, outcome.error && new Thrown(readError(outcome.error)));
}
