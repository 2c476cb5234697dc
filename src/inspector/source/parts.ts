import type { Happening, Place, Report, ReportOf } from '../protocol.js';

/** How many happenings go in one report. */
const CHUNK = 1000;

/** Some of an agent's history, with the state from which it goes on. */
export interface Part {
  readonly agent: Omit<ReportOf<'agent'>, 'isAfterGap' | 'isLatest'>;
  readonly happenings: Happening[];
  /** Parts are numbered in turn. */
  readonly number: number;
  /** It was begun only because the one before was full, so a view that has that one needs no new state. */
  readonly continues: boolean;
  until: number;
}

/** Whether a place is no earlier than the start of a part. */
export function startsBy({ agent: { baseline } }: Part, { time, serial }: Place): boolean {
  return serial === undefined ? baseline.time <= time : baseline.serial < serial;
}

/** Sends one view a stretch of history: the part that has a place, and those that it continues or that continue it. */
export class Feed {
  /** Whether the stretch goes on to the last part. It then moves on to any that are added. */
  readonly isLatest: boolean;
  private part: Part;
  private sent = 0;
  private opening: { isAfterGap: boolean } | undefined = { isAfterGap: false };

  /** `parts` is the source's own list, oldest first. `isLast` says whether nothing has happened after them. */
  constructor(
    private readonly parts: readonly Part[],
    private at: Place | undefined,
    isLast = true,
  ) {
    let first = at
      ? Math.max(
          0,
          parts.findLastIndex((part) => startsBy(part, at)),
        )
      : parts.length - 1;
    this.isLatest = isLast && parts.slice(first + 1).every(({ continues }) => continues);
    while (first > 0 && parts[first]!.continues) first--;
    this.part = parts[first]!;
  }

  /** What the view has yet to be sent. The caller may stop at any point, and ask again later. */
  *reports(reach: Pick<ReportOf<'reach'>, 'earliest' | 'until'>): Generator<Report> {
    const { id } = this.part.agent;
    do {
      const { part, opening, isLatest } = this;
      this.opening = undefined;
      if (opening) yield { ...part.agent, ...opening, isLatest };
      do {
        const happenings = part.happenings.slice(this.sent, this.sent + CHUNK);
        this.sent += happenings.length;
        const now = this.sent < part.happenings.length ? happenings.at(-1)!.time : part.until;
        yield { is: 'history', id, now, happenings };
      } while (this.sent < part.happenings.length);
    } while (this.moveOn());
    const { at } = this;
    this.at = undefined;
    yield { is: 'reach', id, ...reach, at };
  }

  private moveOn(): boolean {
    const next = this.parts.find(({ number }) => number > this.part.number);
    if (next === undefined) return false;
    const isAfterGap = next.number > this.part.number + 1;
    const isSameStretch = next.continues && !isAfterGap;
    if (!isSameStretch && !this.isLatest) return false;
    this.part = next;
    this.sent = 0;
    if (!isSameStretch) this.opening = { isAfterGap };
    return true;
  }
}
