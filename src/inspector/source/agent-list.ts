import type { WorldStats } from '../../index.js';
import type { WorldAccess } from '../../internal.js';
import type { AgentRow, Report } from '../protocol.js';
import { matcher } from './session.js';
import type { ListRequest } from './session.js';
import { rowOf } from './tree.js';

/** How many agents are looked at before the game gets a turn, and the ms until the next are. */
const SLICE = 1000;
const SLICE_GAP = 1;
/** The ms between one round and the next. */
const REST = 500;

/** Goes round a world's agents a slice at a time, for the list and for the counts that `world.stats()` makes at once. */
export class AgentList {
  private request: ListRequest | undefined;
  private page: Report | undefined;
  private counter;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly world: WorldAccess) {
    this.counter = world.statsCounter();
    this.proceed(this.round());
  }

  get stats(): WorldStats {
    return this.counter.stats;
  }

  list(request: ListRequest): void {
    this.close();
    this.request = request;
    this.page = undefined;
    this.proceed(this.round());
  }

  /** The latest page, unless it has been taken already. */
  takePage(): Report | undefined {
    const { page } = this;
    this.page = undefined;
    return page;
  }

  close(): void {
    clearTimeout(this.timer);
  }

  private proceed(round: Generator<void>): void {
    const { done } = round.next();
    this.timer = setTimeout(() => this.proceed(done ? this.round() : round), done ? REST : SLICE_GAP);
  }

  private *round(): Generator<void> {
    const { agents } = this.world;
    const { query = '', offset = 0, limit = 0 } = this.request ?? {};
    const matches = matcher(query);
    const counter = this.world.statsCounter();
    const rows: AgentRow[] = [];
    let total = 0;
    // A world that spawns as fast as this goes would otherwise never let it end.
    let left = agents.size;
    for (const agent of agents.values()) {
      counter.add(agent);
      if (matches(agent.id, agent.tree.name) && total++ >= offset && rows.length < limit)
        rows.push(rowOf(agent));
      if (--left === 0) break;
      if (left % SLICE === 0) yield;
    }
    this.counter = counter;
    if (this.request) this.page = { is: 'agents', query, offset, total, rows };
  }
}
