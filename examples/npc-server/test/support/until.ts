import { setTimeout as delay } from 'node:timers/promises';

type Truthy<T> = Exclude<T, false | 0 | '' | null | undefined>;

/** Polls until `check` gives something truthy, and returns that. A `check` that throws is tried again. */
export async function until<T>(
  check: () => T | Promise<T>,
  what: string,
  limitMs = 30_000,
): Promise<Truthy<T>> {
  let cause: unknown;
  for (const end = performance.now() + limitMs; performance.now() < end; await delay(25)) {
    try {
      const result = await check();
      if (result) return result as Truthy<T>;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`Gave up waiting until ${what}`, { cause });
}
