import * as v from 'valibot';
import { DamagedData } from '../../internal.js';
import { unseal } from '../format/envelope.js';
import { Index, TablesSchema, Time, WorldSchema } from '../format/schema.js';
import { ByteReader } from './bytes.js';
import { EntrySchema, PostponedSchema, ReloadSchema } from './log.js';
import type { Entry } from './log.js';
import { unpack } from './unpack.js';

// The stored form of a recording, version 2: a list of segments, each a snapshot and the log that follows it.

const SegmentSchema = v.object({
  world: WorldSchema,
  reloads: v.optional(v.array(ReloadSchema)),
  postponed: PostponedSchema,
  /** `restoreInto` has set the world to this snapshot, so the log before does not lead to it. */
  isRestored: v.optional(v.literal(true)),
  tables: TablesSchema,
  /** A number for each tree in the tables. A tree and its variants have the same one, in every segment. */
  treeIds: v.array(Index),
  /** Packed, unless it has come from version 1. */
  log: v.lazy((log) =>
    Array.isArray(log) ? v.array(EntrySchema) : v.object({ base64: v.string(), words: v.array(v.string()) }),
  ),
});

const Body = v.object({
  segments: v.pipe(v.array(SegmentSchema), v.minLength(1)),
  endTime: Time,
  droppedBefore: v.optional(Time),
  /** It was made by a release whose semantics differ in places from the current ones. */
  olderLaws: v.optional(v.literal(true)),
});

type StoredSegment = v.InferOutput<typeof SegmentSchema>;

/** A snapshot and its log. */
export interface Segment extends Omit<StoredSegment, 'log'> {
  /** Reads the log from its start. */
  entries(): Iterable<Entry>;
}

/** A recording that has been checked. */
export interface RecordingData extends Omit<v.InferOutput<typeof Body>, 'segments'> {
  readonly segments: readonly Segment[];
}

function openSegment({ log, ...start }: StoredSegment): Segment {
  if (Array.isArray(log)) return { ...start, entries: () => log };
  try {
    const bytes = atob(log.base64);
    return { ...start, entries: () => unpack(new ByteReader(bytes, log.words)) };
  } catch (cause) {
    throw new DamagedData('its log is not base64.', { cause });
  }
}

/** Checks a recording, or its JSON text. */
export function openRecording(given: unknown): RecordingData {
  const data = unseal('recording', given, Body);
  return { ...data, segments: data.segments.map(openSegment) };
}
