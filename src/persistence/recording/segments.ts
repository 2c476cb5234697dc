import type { AgentHandle, CompiledTree, WorldAccess } from '../../internal.js';
import type { Codec } from '../format/values.js';
import { toBase64 } from './bytes.js';
import { OpenSegment } from './open-segment.js';
import type { ClosedSegment, SegmentSize } from './open-segment.js';

/** A full recording has up to so many segments, so that dropping the oldest loses little. */
const SEGMENTS = 16;
/** If there is room, a log is so many times as large as its snapshot, so that snapshots take little of the time. */
const LOG_PER_SNAPSHOT = 8;
/** How often the sizes are looked at while the bound is being filled, at least. */
const REVIEWS = 1024;

function storedOf({ worldText, tablesText, log }: ClosedSegment): object {
  const { words, ...tables } = JSON.parse(tablesText) as { words: string[] };
  return { world: JSON.parse(worldText), ...tables, log: { base64: toBase64(log), words } };
}

/** The segments of a recording. One is written at a time, and the oldest is dropped when they grow too large. */
export class Segments {
  open: OpenSegment;
  private readonly closed: ClosedSegment[] = [];
  /** The sizes of those, added up. */
  private readonly total = { snapshot: 0, log: 0 };
  private made = 0;
  private hasDropped = false;
  /** The trees are numbered in the order in which the recording meets them. */
  private readonly treeIds = new WeakMap<CompiledTree, number>();
  private treeCount = 0;

  constructor(
    private readonly world: WorldAccess,
    private readonly only: AgentHandle | undefined,
    private readonly codec: Codec | undefined,
    private readonly maxBytes: number,
  ) {
    this.open = this.newSegment();
  }

  /** The body of a recording. */
  get stored(): object {
    const { closed, open } = this;
    const all = open.log.settledLength > 0 || closed.length === 0 ? [...closed, open.close()] : closed;
    return {
      ...(this.hasDropped && { droppedBefore: all[0]!.startTime }),
      endTime: all.at(-1)!.endTime,
      segments: all.map(storedOf),
    };
  }

  /** Keeps within the bound. The world must be settled. */
  review(): void {
    if (this.isFull(this.open.measure())) this.beginNext();
    const size = this.open.measure();
    while (this.closed.length > 0 && this.isTooLarge(size)) this.dropOldest();
    this.open.log.reviewAfter(Math.floor(this.maxBytes / REVIEWS));
  }

  /** Drops everything, and begins with the world as it is now. */
  beginAfresh(): void {
    this.open = this.newSegment();
    while (this.closed.length > 0) this.dropOldest();
    this.hasDropped = true;
  }

  /** A log is never smaller than its snapshot, so the cost of snapshots grows only as the log does. */
  private isFull({ snapshot, log, overhead }: SegmentSize): boolean {
    const { maxBytes } = this;
    if (log >= Math.max(maxBytes / SEGMENTS, LOG_PER_SNAPSHOT * snapshot)) return true;
    return log + overhead >= Math.max(maxBytes / 2, snapshot);
  }

  /** Logs of half the bound are always left, however large the snapshots or the oldest segment are. */
  private isTooLarge({ snapshot, log, overhead }: SegmentSize): boolean {
    const { maxBytes, total } = this;
    const logs = total.log + log + overhead;
    return logs + total.snapshot + snapshot > maxBytes && logs - this.closed[0]!.size.log >= maxBytes / 2;
  }

  private beginNext(): void {
    const full = this.open.close();
    this.open = this.newSegment();
    this.closed.push(full);
    this.total.snapshot += full.size.snapshot;
    this.total.log += full.size.log;
  }

  private dropOldest(): void {
    const { size } = this.closed.shift()!;
    this.total.snapshot -= size.snapshot;
    this.total.log -= size.log;
    this.hasDropped = true;
  }

  private newSegment(): OpenSegment {
    return new OpenSegment(this.made++, this.world, this.only, this.codec, (tree) => {
      if (!this.treeIds.has(tree)) this.treeIds.set(tree, this.treeCount++);
      return this.treeIds.get(tree)!;
    });
  }
}
