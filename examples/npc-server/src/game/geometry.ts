/** A place in a zone, in metres. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

/** A straight walk, from `start` to `end` on the zone's clock. Before and after, the walker stands still. */
export interface Path {
  readonly from: Point;
  readonly to: Point;
  readonly start: number;
  readonly end: number;
}

/** The distance between two points. */
export const distance = (a: Point, b: Point): number => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);

/** Where the walker is at a time. */
export function positionAt({ from, to, start, end }: Path, now: number): Point {
  if (now >= end) return to;
  const share = Math.max(0, (now - start) / (end - start));
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}
