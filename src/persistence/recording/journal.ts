import type { WorldAccess } from '../../internal.js';
import type { Entry, EntryOf } from './log.js';

/** What an entry takes in memory, roughly, besides its values. */
const ENTRY_BYTES = 140;
/** What a pooled value takes for each character of its JSON: encoded, the original, and its last sighting. */
const BYTES_PER_CHARACTER = 10;

/** A log as it grows: it marks the passing of time between entries, and keeps count of its size. */
export class Journal {
  readonly entries: Entry[] = [];
  /** An estimate of the memory that the entries and their values take. */
  bytes = 0;
  /** How many entries are of calls that have returned. */
  settledLength = 0;
  private readonly clock: WorldAccess['clock'];
  private held: Entry[] = [];
  private pooled: number;
  private readonly firstMoment: number;
  private last = { time: -1, moment: 0, tick: 0 };
  private lastImpulse = 0;

  constructor(
    private readonly world: WorldAccess,
    private readonly pool: readonly unknown[],
  ) {
    this.clock = world.clock;
    this.firstMoment = world.clock.moment;
    this.pooled = pool.length;
  }

  /** Keeps an entry back until something follows it, so that a frame which changes nothing leaves no trace. */
  hold(entry: Entry): void {
    this.held.push(entry);
  }

  dropHeld(): void {
    if (this.held.length > 0) this.held = [];
  }

  /** Writes the entries that are held. */
  release(): void {
    this.markTime();
    for (const entry of this.held) this.push(entry);
    this.dropHeld();
  }

  add(entry: Entry): void {
    this.release();
    this.push(entry);
  }

  private markTime(): void {
    const { clock, last } = this;
    const time = clock.now;
    const moment = clock.moment - this.firstMoment;
    const tick = Math.max(clock.lastTick - this.firstMoment, 0);
    if (time === last.time && moment === last.moment && tick === last.tick) return;
    const mark: EntryOf<'time'> = { is: 'time', time, moment, tick };
    if (time === clock.skippedTo) mark.late = true;
    // A hook has blocked the host in the middle of a visit.
    if (mark.late && moment === last.moment && this.world.current && this.held[0]?.is !== 'visit')
      mark.during = true;
    this.push((this.last = mark));
  }

  private push(entry: Entry): void {
    const { pool, clock } = this;
    if (entry.is === 'visit') {
      entry.fresh = clock.impulse !== this.lastImpulse;
      this.lastImpulse = clock.impulse;
    }
    this.entries.push(entry);
    this.bytes += ENTRY_BYTES + bytesWithin(entry);
    while (this.pooled < pool.length)
      this.bytes += BYTES_PER_CHARACTER * JSON.stringify(pool[this.pooled++]).length;
  }
}

/** What an entry holds itself, outside the pool. */
function bytesWithin(entry: Entry): number {
  if (entry.is === 'spawn') return BYTES_PER_CHARACTER * JSON.stringify(entry.agent).length;
  const value = entry.is === 'queue' ? entry.item : 'value' in entry ? entry.value : undefined;
  return typeof value === 'string' ? 2 * value.length : 0;
}
