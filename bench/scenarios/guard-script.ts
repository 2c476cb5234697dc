import { seededRandom } from './random.js';

/** A guard's keys. */
export const KEYS = ['health', 'enemy', 'distance', 'noise'] as const;
/** One of a guard's keys. */
export type Key = (typeof KEYS)[number];
/** What a guard knows. `enemy` and `noise` are 0 or 1. */
export type Senses = Record<Key, number>;

/** How many values each key takes. With these, about a quarter of the writes switch branch. */
const RANGES = [100, 2, 20, 2];
/** The script loops. It is long enough for a key to have changed many times before a write comes round again. */
const WRITES_PER_AGENT = 100;
/** Keeps the script of a huge world quick to draw. */
const MOST_WRITES = 2_000_000;
/** There are so many spare keys and values. Each lap starts one further on, so that a short script stays news. */
export const LAPS = 100;

/** First values and writes, `perFrame` to a frame. No agent is written twice in a frame, so polling misses nothing. */
export function writeScript(agents: number, perFrame: number) {
  const random = seededRandom();
  const first = RANGES.map((range) => Uint8Array.from({ length: agents }, () => random(range)));
  const sensesOf = (agent: number): Senses => ({
    health: first[0][agent],
    enemy: first[1][agent],
    distance: first[2][agent],
    noise: first[3][agent],
  });

  const writes = Math.min(agents * WRITES_PER_AGENT, MOST_WRITES);
  const length = perFrame && perFrame * Math.ceil(writes / perFrame);
  // Each write of a frame falls in its own stretch of the agents, in the order of a game's loop over them.
  const stretch = Math.floor(agents / perFrame);
  const targets = new Uint32Array(length).map((_, i) => (i % perFrame) * stretch + random(stretch));
  const keys = new Uint8Array(length + LAPS).map(() => random(KEYS.length));
  const values = keys.map((key) => random(RANGES[key]));
  return { sensesOf, targets, keys, values };
}
