import { setImmediate } from 'node:timers/promises';
import type { World } from 'rx-behavior-tree';

type Stats = ReturnType<World['stats']>;

/** `world.stats()`, summed over worlds that come and go. */
export class WorldSums {
  /** Counts that never fall, even when a zone moves to another process. */
  readonly totals = { switches: 0, errors: 0 };
  #latest = new Map<World, Stats>();

  /** Reads one world in each turn of the event loop: `stats()` visits every agent, and players must not wait. */
  async read(worlds: World[]): Promise<void> {
    const latest = new Map<World, Stats>();
    for (const world of worlds) {
      const stats = world.stats();
      const before = this.#latest.get(world);
      this.totals.switches += stats.switches - (before?.switches ?? 0);
      this.totals.errors += stats.errors - (before?.errors ?? 0);
      latest.set(world, stats);
      await setImmediate();
    }
    this.#latest = latest;
  }

  /** The sum of a field at the last reading. */
  level(field: keyof Stats): number {
    return [...this.#latest.values()].reduce((sum, stats) => sum + stats[field], 0);
  }
}
