import type { Need } from '../formats/index.js';
import type { World } from '../index.js';
import type { Timed } from './arguments.js';
import { checkScript } from './stubs.js';
import type { Step, Stubs } from './stubs.js';

// How `run` and `inspect` set up the world in which a tree file runs.

/** Has work done at a world time. What is due at 0 happens at once, before the agent starts. */
export function at(world: World, time: number, work: () => void): void {
  if (time === 0) work();
  else world.scheduler.schedule(work, time);
}

/** Checks the `--leaf` options, and hands each to its stub at its time. */
export function scheduleScripts(
  world: World,
  stubs: Stubs,
  needs: readonly Need[],
  scripts: readonly Timed<Step[]>[] = [],
): void {
  for (const { time, name, value } of scripts) {
    checkScript(needs, name, value);
    at(world, time, () => stubs.script(name, value));
  }
}

/** Reports each different error once, up to a limit, since a loop can repeat one without end. Returns those so far. */
export function reportErrors(
  world: World,
  limit: number,
  report: (message: string) => void,
): ReadonlySet<string> {
  const seen = new Set<string>();
  world.errors$.subscribe(({ message }) => {
    if (seen.has(message) || seen.size >= limit) return;
    seen.add(message);
    report(message);
  });
  return seen;
}
