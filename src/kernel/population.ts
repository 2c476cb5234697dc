import type { AgentState } from './agent-state.js';
import type { LiveAgent } from './agent.js';

/**
 * A world's agents, in the order in which they were spawned. Making an id and entering it in a map is most of
 * the cost of a spawn, so neither is done until somebody looks an agent up or names one.
 */
export class Population {
  size = 0;
  /** Until there is a map. An agent that is destroyed leaves a gap. */
  private seated: (LiveAgent | undefined)[] = [];
  private map: Map<string, LiveAgent> | undefined = undefined;

  get byId(): Map<string, LiveAgent> {
    if (this.map !== undefined) return this.map;
    this.map = new Map();
    for (const agent of this.seated) if (agent) this.map.set(agent.id, agent);
    this.seated = [];
    return this.map;
  }

  /** Whether an id is taken. One that the world makes cannot be, until it has had to look up another. */
  has(id: string | number): boolean {
    return typeof id === 'string' ? this.byId.has(id) : this.map?.has(idOf(id)) === true;
  }

  add(agent: LiveAgent): void {
    this.size++;
    agent.binding.atlas.population++;
    if (this.map !== undefined || typeof agent.name === 'string') return void this.byId.set(agent.id, agent);
    if (this.seated.length > this.size * 2) this.closeGaps();
    agent.seat = this.seated.push(agent) - 1;
  }

  remove(agent: AgentState): void {
    this.size--;
    agent.binding.atlas.population--;
    if (this.map === undefined) this.seated[agent.seat] = undefined;
    else this.map.delete(agent.id);
  }

  private closeGaps(): void {
    this.seated = this.seated.filter((agent) => agent !== undefined);
    this.seated.forEach((agent, seat) => (agent!.seat = seat));
  }
}

/** The id that a world gives to an agent with a number. */
export const idOf = (number: number): string => `agent-${number}`;
