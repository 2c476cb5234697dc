/** What the registry needs of an agent. */
interface Member {
  readonly id: string;
  /** Its id, or the number from which to make one. */
  readonly name: string | number;
  /** Its index in the list. */
  seat: number;
}

/**
 * A world's agents, in the order in which they were spawned. Making an id and entering it in a map is most of
 * the cost of a spawn, so neither is done until somebody looks an agent up or names one.
 */
export class AgentRegistry<Agent extends Member> {
  size = 0;
  /** How many ids the world has made. */
  idsMade = 0;
  /** Until there is a map. An agent that is destroyed leaves a gap. */
  private list: (Agent | undefined)[] = [];
  private map: Map<string, Agent> | undefined = undefined;

  get byId(): Map<string, Agent> {
    if (this.map !== undefined) return this.map;
    this.map = new Map();
    for (const agent of this.list) if (agent) this.map.set(agent.id, agent);
    this.list = [];
    return this.map;
  }

  /** The number for the next id that the world makes. None can be taken until an agent has been looked up or named. */
  nextNumber(): number {
    do this.idsMade++;
    while (this.map?.has(idOf(this.idsMade)));
    return this.idsMade;
  }

  add(agent: Agent): void {
    this.size++;
    if (this.map !== undefined || typeof agent.name === 'string') return void this.byId.set(agent.id, agent);
    if (this.list.length > this.size * 2) this.closeGaps();
    agent.seat = this.list.push(agent) - 1;
  }

  remove(agent: Agent): void {
    this.size--;
    if (this.map === undefined) this.list[agent.seat] = undefined;
    else this.map.delete(agent.id);
  }

  private closeGaps(): void {
    this.list = this.list.filter((agent) => agent !== undefined);
    this.list.forEach((agent, seat) => (agent!.seat = seat));
  }
}

/** The id that a world gives to an agent with a number. */
export const idOf = (number: number): string => `agent-${number}`;
