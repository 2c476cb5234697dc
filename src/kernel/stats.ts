import type { WorldStats } from '../api/world.js';
import type { Engine } from './engine.js';
import { polledSites } from './guards/polling.js';

/** Counts what a world holds. It looks at each agent once, so that nothing is counted while the world runs. */
export function statsOf(engine: Engine): WorldStats {
  const { agents, clock, switches, errorCount } = engine;
  let polledGuards = 0;
  let frameWork = clock.frames.size;
  for (const agent of agents.values()) {
    const { extras } = agent;
    if (extras === undefined) continue;
    polledGuards += polledSites(agent).length;
    frameWork += extras.turn?.frames.size ?? 0;
  }
  return {
    agents: agents.size,
    polledGuards,
    timers: clock.timers.size,
    frameWork,
    switches,
    errors: errorCount,
  };
}
