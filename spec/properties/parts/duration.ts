import fc from 'fast-check';
import type * as bt from 'rx-behavior-tree';
import type { Board, Key } from '../scenario.js';
import { key, ms } from './values.js';

/** A fixed time, a random range, or ten times the value of a key. */
export type DurationSpec = number | [number, number] | Key;

/** Mostly fixed times. */
export const duration: fc.Arbitrary<DurationSpec> = fc.oneof(
  { arbitrary: ms, weight: 4 },
  { arbitrary: ms.map((min): [number, number] => [min, min + 20]), weight: 1 },
  { arbitrary: key, weight: 1 },
);

/** The duration that a description stands for. */
export function buildDuration(spec: DurationSpec = 10): bt.Duration<Board> {
  return typeof spec === 'string' ? (bb) => bb[spec] * 10 : spec;
}
