import { TableWriter } from '../../internal.js';
import type { AgentHandle, AgentRecord, CompiledTree, WorldAccess } from '../../internal.js';
import { ValueEncoder } from '../format/values.js';
import type { Codec } from '../format/values.js';
import { Journal } from './journal.js';
import { WriteLog } from './write-log.js';

/** The memory that a value takes for each character of its JSON: encoded, the original, and its last sighting. */
const BYTES_PER_CHARACTER = 10;

/** How large a segment is, in bytes. */
export interface SegmentSize {
  /** As JSON. */
  readonly snapshot: number;
  readonly log: number;
  /** What it takes in memory beyond those, until it is closed. */
  readonly overhead: number;
}

/** A segment that is no longer written to. It is text and bytes, and so keeps nothing of the world alive. */
export interface ClosedSegment {
  readonly worldText: string;
  readonly tablesText: string;
  readonly log: readonly Uint8Array[];
  readonly size: SegmentSize;
  readonly startTime: number;
  readonly endTime: number;
}

/** The snapshot, tables and log of the segment that is being written. */
export class OpenSegment {
  readonly writer: TableWriter<ValueEncoder>;
  readonly log: Journal;
  readonly writes: WriteLog;
  private readonly worldText: string;
  private readonly treeIds: number[] = [];
  private readonly startTime: number;
  private readonly snapshotSize: number;
  /** How many values and cells have been measured, and the length of those that the log has added. */
  private readonly measured: { values: number; cells: number; length: number };

  constructor(
    /** How many segments have come before it. */
    readonly number: number,
    private readonly world: WorldAccess,
    only: AgentHandle | undefined,
    codec: Codec | undefined,
    private readonly idOf: (tree: CompiledTree) => number,
  ) {
    this.writer = new TableWriter(new ValueEncoder(codec));
    const start = world.exportWorld(this.writer, only);
    for (const { tree } of only ? [only] : world.agents.values()) this.indexOf(tree);
    const { tables } = this.writer;
    this.worldText = JSON.stringify(start);
    this.snapshotSize = this.worldText.length + JSON.stringify(tables).length;
    this.measured = { values: tables.pool.length, cells: tables.cells.length, length: 0 };
    this.startTime = start.time;
    this.log = new Journal(world);
    this.writes = new WriteLog(this.log, this.writer.values);
  }

  /** A tree's position in the tables. */
  indexOf(tree: CompiledTree): number {
    const index = this.writer.trees.indexOf(tree);
    this.treeIds[index] ??= this.idOf(tree.original);
    return index;
  }

  export(agent: AgentHandle): AgentRecord {
    this.indexOf(agent.tree);
    return this.world.exportAgent(agent, this.writer);
  }

  measure(): SegmentSize {
    const { measured, log } = this;
    const { values, cells } = this.writer;
    for (; measured.values < values.pool.length; measured.values++)
      measured.length += JSON.stringify(values.pool[measured.values]).length + 1;
    for (; measured.cells < cells.records.length; measured.cells++)
      measured.length += JSON.stringify(cells.records[measured.cells]).length + 1;
    const text = measured.length + log.bytes.wordLength;
    return {
      snapshot: this.snapshotSize,
      // Base64 takes four characters for three bytes.
      log: Math.ceil((log.settledLength * 4) / 3) + text,
      overhead: (BYTES_PER_CHARACTER - 1) * text,
    };
  }

  /** What the calls that have returned have written. */
  close(): ClosedSegment {
    const { writer, treeIds, log, worldText, startTime } = this;
    return {
      worldText,
      tablesText: JSON.stringify({ tables: writer.tables, treeIds, words: [...log.bytes.words.keys()] }),
      log: log.bytes.first(log.settledLength),
      size: this.measure(),
      startTime,
      endTime: Math.max(startTime, log.settledTime),
    };
  }
}
