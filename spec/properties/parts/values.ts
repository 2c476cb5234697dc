import fc from 'fast-check';
import { KEYS, type Board } from '../scenario.js';

/** Few keys and few values, so that writes often hit a guard. */
export const key = fc.constantFrom(...KEYS);
/** Falsy, truthy, and another truthy value. */
export const value = fc.constantFrom(0, 0, 1, 2);
/** Times that tie with each other and with frames, and some that fall between frames. */
export const ms = fc.constantFrom(0, 5, 10, 20, 35, 50);
/** A deadline for one node that ordinary slow work can miss. */
export const shortDeadline = fc.constantFrom(10, 25);

/** Present about once in `n` times. */
export function oneIn<T>(n: number, arbitrary: fc.Arbitrary<T>): fc.Arbitrary<T | undefined> {
  return fc.oneof({ arbitrary: fc.constant(undefined), weight: n - 1 }, { arbitrary, weight: 1 });
}

/** A plain object without the fields that came out undefined. */
export function fields<T extends object>(model: {
  [K in keyof T]-?: fc.Arbitrary<T[K] | undefined>;
}): fc.Arbitrary<Partial<T>> {
  return fc
    .record(model as Record<string, fc.Arbitrary<unknown>>)
    .map((all) => Object.entries(all).filter(([, field]) => field !== undefined))
    .map((present) => Object.fromEntries(present) as Partial<T>);
}

/** New values for one or more keys. */
export const writes: fc.Arbitrary<Partial<Board>> = fc
  .array(fc.tuple(key, value), { minLength: 1, maxLength: 3 })
  .map((pairs) => Object.fromEntries(pairs));
