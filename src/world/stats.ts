import type { WorldStats } from '../api/world.js';
import type { AgentState } from '../runtime/agent-state.js';
import { countPolled } from '../runtime/guards/polling.js';
import { allScriptsOf } from '../runtime/work/scripts.js';
import type { WorldEngine } from './world-engine.js';

/** Adds up the statistics that take a look at each agent, so that nothing is counted while the world runs. */
export class StatsCounter {
  private polledGuards = 0;
  private turnWork = 0;

  constructor(private readonly engine: WorldEngine) {}

  /** These counts, with those that the world keeps itself. */
  get stats(): WorldStats {
    const { agents, clock, switches, errorCount } = this.engine;
    return {
      agents: agents.size,
      polledGuards: this.polledGuards,
      timers: clock.timers.size,
      frameWork: clock.frames.size + this.turnWork,
      switches,
      errors: errorCount,
    };
  }

  add(agent: AgentState): void {
    if (agent.extras !== undefined) {
      this.polledGuards += countPolled(agent);
      this.turnWork += agent.extras.turn?.frames.size ?? 0;
    }
    for (const { mount } of allScriptsOf(agent)) if (mount) this.add(mount as object as AgentState);
  }
}
