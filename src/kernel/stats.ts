import type { WorldStats } from '../api/world.js';
import type { AgentState } from './agent-state.js';
import type { Engine } from './engine.js';
import { polledSites } from './guards/polling.js';

/** The statistics that take a look at each agent, so that nothing is counted while the world runs. */
export class Tally {
  private polledGuards = 0;
  private turnWork = 0;

  add(agent: AgentState): void {
    if (agent.extras === undefined) return;
    this.polledGuards += polledSites(agent).length;
    this.turnWork += agent.extras.turn?.frames.size ?? 0;
  }

  /** These counts, with those that the world keeps itself. */
  toStats({ agents, clock, switches, errorCount }: Engine): WorldStats {
    return {
      agents: agents.size,
      polledGuards: this.polledGuards,
      timers: clock.timers.size,
      frameWork: clock.frames.size + this.turnWork,
      switches,
      errors: errorCount,
    };
  }
}

/** Counts what a world holds. */
export function statsOf(engine: Engine): WorldStats {
  const tally = new Tally();
  for (const agent of engine.agents.byId.values()) tally.add(agent);
  return tally.toStats(engine);
}
