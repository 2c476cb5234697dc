import * as v from 'valibot';
import type { SaveEntry, SaveEnd, Tables } from '../../internal.js';
import { unseal } from '../format/envelope.js';
import type { Envelope } from '../format/envelope.js';
import { AgentSchema, BoardSchema, CellSchema, Index, TablesSchema, WorldSchema } from '../format/schema.js';

/** A part of an incremental save, as JSON data. */
export interface Slice extends Envelope<'slice'> {
  /** Whether it belongs to a full save. Once all of that is stored, earlier slices can be deleted. */
  readonly isFull: boolean;
}

/** What a slice holds. Its trees and statuses go on from those of the slices before it. */
export interface SliceBody extends Pick<Tables, 'trees' | 'statuses'> {
  isFull: boolean;
  /** The checksum of the slice before it. The first of a full save has none. */
  after?: string;
  changes: SaveEntry[];
  /** Only the last slice of a save has this. */
  end?: SaveEnd;
}

const Body = v.object({
  isFull: v.boolean(),
  after: v.optional(v.string()),
  ...v.pick(TablesSchema, ['trees', 'statuses']).entries,
  changes: v.array(
    v.object({
      agent: v.optional(AgentSchema),
      board: v.optional(BoardSchema),
      cell: v.optional(CellSchema),
      index: v.optional(Index),
      gone: v.optional(Index),
      values: v.optional(v.array(v.unknown())),
    }),
  ),
  end: v.optional(
    v.object({ ...v.omit(WorldSchema, ['agents', 'boards', 'counts']).entries, lastTick: Index }),
  ),
});

/** Checks a stored slice. */
export const openSlice = (data: unknown): SliceBody => unseal('slice', data, Body) as SliceBody;
