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

/** The first whole millisecond after `now` by which the walker has entered or left a circle, or `Infinity`. */
export function nextCrossing(path: Path, centre: Point, radius: number, now: number): number {
  const { from, to, start, end } = path;
  if (now >= end) return Infinity;
  const length = distance(from, to);
  const along = ((centre.x - from.x) * (to.x - from.x) + (centre.y - from.y) * (to.y - from.y)) / length;
  // Not a number if the line misses the circle, and then neither comparison below holds.
  const halfChord = Math.sqrt(radius ** 2 - distance(from, centre) ** 2 + along ** 2);
  for (const metres of [along - halfChord, along + halfChord]) {
    const time = Math.floor(start + ((end - start) * metres) / length) + 1;
    if (time > now && metres <= length) return time;
  }
  return Infinity;
}
