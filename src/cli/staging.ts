import type { Need } from '../formats/index.js';
import type { Agent, World } from '../index.js';
import { suggestion } from '../internal.js';
import type { Values } from '../internal.js';
import type { Timed } from './arguments.js';
import { checkScript } from './stubs.js';
import type { Step, Stubs } from './stubs.js';
import { UsageError } from './terminal.js';

// How `run` and `inspect` set up the world in which a tree file runs.

/** Has work done at a world time. What is due at 0 happens at once, before the agent starts. */
function at(world: World, time: number, work: () => void): void {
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

/** Checks the `--set` options, and makes those of one time as one write. */
export function scheduleWrites(
  world: World,
  agent: Agent<Values>,
  writes: readonly Timed<unknown>[] = [],
  onWrite?: (write: Timed<unknown>) => void,
): void {
  const keys = Object.keys(agent.blackboard.values);
  const stranger = writes.find(({ name }) => !keys.includes(name))?.name;
  if (stranger !== undefined)
    throw new UsageError(`The tree has no key "${stranger}".${suggestion(stranger, keys)}`);
  for (const time of new Set(writes.map((write) => write.time))) {
    const together = writes.filter((write) => write.time === time);
    at(world, time, () => {
      for (const write of together) onWrite?.(write);
      agent.blackboard.patch(Object.fromEntries(together.map(({ name, value }) => [name, value])));
    });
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
