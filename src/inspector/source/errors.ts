import type { Subscription } from 'rxjs';
import type { WorldError } from '../../index.js';
import type { AgentHandle, WorldAccess } from '../../internal.js';
import type { ErrorRow } from '../protocol.js';
import type { Part } from './parts.js';
import { MAX_ERRORS } from './session.js';
import { clip } from './show.js';
import type { Trails } from './trails.js';
import { Watch } from './watch.js';

/** For how many errors in a second of real time the agent's state is kept. It takes time for each of its nodes. */
const STATES_A_SECOND = 100;

/** An error, its agent, and that agent's state at the time. */
interface Entry {
  readonly row: ErrorRow;
  readonly agent?: AgentHandle;
  readonly part?: Part;
}

/** Keeps a world's latest errors, and counts each agent's. */
export class ErrorLog {
  readonly entries: Entry[] = [];
  private readonly counts = new WeakMap<AgentHandle, number>();
  private readonly subscription: Subscription;
  private total = 0;
  private budget = { second: -1, left: 0 };

  constructor(
    private readonly world: WorldAccess,
    private readonly trails: Trails,
  ) {
    this.subscription = world.errors$.subscribe((error) => this.add(error));
  }

  countOf(agent: AgentHandle): number {
    return this.counts.get(agent) ?? 0;
  }

  close(): void {
    this.subscription.unsubscribe();
  }

  private add({ message, agentId, path }: WorldError): void {
    const { current, agents, now } = this.world;
    const agent = current?.id === agentId ? current?.top : agents.get(agentId ?? '');
    const row = { number: ++this.total, time: now, message: clip(message), agentId, path };
    if (agent) this.counts.set(agent, this.countOf(agent) + 1);
    if (this.entries.push({ row, agent, part: agent && this.stateOf(agent) }) > MAX_ERRORS)
      this.entries.shift();
  }

  private stateOf(agent: AgentHandle): Part | undefined {
    const second = Math.floor(Date.now() / 1000);
    if (second !== this.budget.second) this.budget = { second, left: STATES_A_SECOND };
    if (this.budget.left-- <= 0) return undefined;
    const watch = new Watch(agent, this.trails);
    watch.close();
    return watch.parts[0];
  }
}
