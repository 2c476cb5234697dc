import * as v from 'valibot';
import { DamagedData, isRecord, OUTCOME_LETTERS, PHASES, STATES } from '../../internal.js';
import type { AgentRecord, Stored } from '../../internal.js';

// Checks that stored data has the shape of the records in access/records.ts, which says what each field means.

// A snapshot has millions of values, and a union builds a message for each option that does not fit. So the
// commonest schemas are plain tests, or pick their option first.

/** Refuses data that does not fit a schema, and names the first place where it does not. */
export function check<Schema extends v.GenericSchema>(schema: Schema, data: unknown): v.InferOutput<Schema> {
  const { issues, output } = v.safeParse(schema, data, { abortEarly: true });
  if (issues) throw new DamagedData(`at ${v.getDotPath(issues[0])}: ${issues[0].message}.`);
  return output;
}

const isIndex = (value: unknown): boolean => Number.isInteger(value) && (value as number) >= 0;

/** A position in one of the tables. */
export const Index = v.custom<number>(isIndex, 'Expected a whole number, 0 or more');
export const Time = v.custom<number>(Number.isFinite, 'Expected a finite number');
const TrueOrAbsent = v.optional(v.literal(true));

export const StoredSchema = v.custom<Stored>(
  (value) => (Array.isArray(value) ? value.every(isIndex) : value !== undefined && !isRecord(value)),
  'Expected a stored value',
);

export const ErrorSchema = v.object({ thrown: StoredSchema, name: v.optional(v.string()) });

export const StoredOrError = v.union([StoredSchema, ErrorSchema]);

const storedOr = <Other extends v.GenericSchema>(other: Other) =>
  v.lazy((value) => (isRecord(value) ? other : StoredSchema));

export const WhenSchema = v.union([
  v.tuple([v.picklist(['timer', 'frame']), Time, Index]),
  v.tuple([v.literal('paused'), v.union([Time, v.literal('frame')])]),
  v.tuple([v.literal('never')]),
]);
const MaybeWhen = v.optional(WhenSchema);

export const OutcomeSchema = v.picklist(['success', 'failure', 'stopped']);

export const CauseSchema = v.object({
  kind: v.string(),
  path: v.optional(v.string()),
  keys: v.optional(v.array(v.string())),
});

const Status = v.object({
  state: v.picklist(STATES),
  outcome: v.optional(OutcomeSchema),
  from: v.optional(v.picklist(STATES)),
  byError: TrueOrAbsent,
  skipped: TrueOrAbsent,
  preempted: TrueOrAbsent,
  resultPending: TrueOrAbsent,
  stopRequested: TrueOrAbsent,
  startRequested: TrueOrAbsent,
  cleaningUp: TrueOrAbsent,
  postponed: TrueOrAbsent,
  aborting: TrueOrAbsent,
  owesStop: TrueOrAbsent,
  initialized: TrueOrAbsent,
  hasRun: TrueOrAbsent,
  hasScript: TrueOrAbsent,
  unwinding: TrueOrAbsent,
});

const WorkSchema = v.object({
  phase: v.picklist(PHASES),
  by: v.union([v.literal('subtree'), v.literal('async'), WhenSchema]),
  resumed: v.boolean(),
  deadline: MaybeWhen,
});

const Details = v.object({
  memory: v.optional(StoredSchema),
  rounds: v.optional(v.tuple([v.boolean(), Index])),
  tookInput: TrueOrAbsent,
  work: v.optional(WorkSchema),
  wake: MaybeWhen,
  failed: v.optional(v.array(v.object({ node: Index, retry: MaybeWhen }))),
  notReady: v.optional(Index),
  cause: v.optional(CauseSchema),
  error: v.optional(ErrorSchema),
  successor: v.optional(v.object({ child: v.number(), cause: v.optional(CauseSchema) })),
  origin: v.optional(v.nullable(Index)),
  errorBelow: v.optional(ErrorSchema),
  message: v.optional(v.string()),
  scripts: v.optional(
    v.array(
      v.object({
        phase: v.picklist(PHASES),
        state: v.picklist(['running', 'suspended', 'stopping']),
        hasFinishedStep: v.boolean(),
        result: v.optional(
          v.object({
            outcome: v.picklist(['success', 'failure']),
            message: v.optional(v.string()),
            error: v.optional(ErrorSchema),
          }),
        ),
        mounted: v.optional(v.lazy((): v.GenericSchema<unknown, AgentRecord> => AgentSchema)),
      }),
    ),
  ),
});

const GuardSchema = v.object({
  node: Index,
  guard: v.optional(Index),
  value: storedOr(v.union([v.object({ object: v.literal(true) }), ErrorSchema])),
  reads: v.array(Index),
  watcher: v.optional(Index),
  failedBranch: v.optional(Index),
  polled: TrueOrAbsent,
  outdated: v.optional(v.picklist(['written', 'expired', 'elapsed'])),
  recheck: MaybeWhen,
  debounce: MaybeWhen,
});

const Sensors = v.optional(
  v.array(
    v.object({
      key: v.string(),
      fallback: StoredSchema,
      staleAfter: v.optional(Time),
      heardAt: v.optional(Time),
    }),
  ),
);

export const AgentFields = v.object({
  id: v.string(),
  unnamed: TrueOrAbsent,
  hasSelf: TrueOrAbsent,
  sensors: Sensors,
  time: v.optional(v.tuple([Time, Time, Time])),
  kept: v.optional(v.array(v.tuple([v.string(), StoredSchema, v.boolean()]))),
  claims: v.optional(
    v.array(v.object({ node: Index, turn: v.optional(Index), reserved: v.optional(StoredSchema) })),
  ),
  tree: Index,
  serial: Index,
  keys: v.array(storedOr(v.union([v.object({ cell: Index }), ErrorSchema]))),
  nodes: v.array(v.tuple([Index, Index, v.optional(Details)])),
  outcomes: v.pipe(v.string(), v.regex(new RegExp(`^[${OUTCOME_LETTERS}]*$`))),
  guards: v.optional(v.array(GuardSchema)),
  poll: MaybeWhen,
  untracked: v.optional(v.array(v.tuple([Index, Index]))),
  resubscribe: v.optional(v.array(v.tuple([Index, Index, WhenSchema]))),
  throttle: v.optional(v.tuple([Index, v.boolean(), WhenSchema])),
  random: v.optional(v.pipe(v.array(v.number()), v.length(4))),
  evaluation: v.optional(v.union([v.literal('frame'), v.pipe(Time, v.gtValue(0))])),
  turn: v.optional(v.tuple([WhenSchema, v.array(Index)])),
  written: v.optional(v.array(Index)),
});

export const AgentSchema: v.GenericSchema<unknown, AgentRecord> = AgentFields;

const Tree = v.object({
  name: v.string(),
  prefix: v.optional(v.string()),
  nodes: v.array(v.tuple([v.number(), v.string(), v.string(), v.nullable(v.string()), Index])),
  keys: v.array(v.string()),
  code: v.optional(
    v.object({
      fingerprints: v.array(Index),
      stops: v.array(Index),
      borrows: v.array(v.tuple([Index, Index])),
      resets: v.array(Index),
    }),
  ),
});

export const CellSchema = v.object({
  owner: Index,
  key: v.string(),
  value: v.optional(StoredSchema),
  queue: v.optional(v.array(v.tuple([StoredSchema, Time, v.optional(Time)]))),
  taken: v.optional(Index),
});

/** Pool values are in seroval's format. One that is wrapped in an array shares no objects with the others. */
export const TablesSchema = v.object({
  trees: v.array(Tree),
  statuses: v.array(Status),
  cells: v.array(CellSchema),
  pool: v.array(v.unknown()),
});

/** Checks a value but keeps the original, so that the checker's copy is short-lived. */
function uncopied<Schema extends v.GenericSchema>(schema: Schema) {
  const anything = v.custom<v.InferOutput<Schema>>(() => true);
  return v.lazy((value) => (v.is(schema, value) ? anything : schema));
}

export const BoardSchema = v.object({
  name: v.string(),
  serial: Index,
  cells: v.array(Index),
  sensors: Sensors,
});

export const WorldSchema = v.object({
  time: v.pipe(Time, v.minValue(0)),
  date: v.optional(Time),
  seed: Time,
  stopTimeout: v.nullable(Time),
  nextFrame: v.nullable(Time),
  made: v.object({ timers: Index, stores: Index, ids: Index }),
  audit: v.optional(
    v.object({ next: v.tuple([Index, Index]), found: v.array(v.tuple([Index, Index, Index, Index])) }),
  ),
  boards: v.array(BoardSchema),
  agents: v.array(uncopied(AgentSchema)),
  counts: v.tuple([Index, Index]),
});
