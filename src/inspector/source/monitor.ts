import type { AgentHandle, WorldAccess } from '../../internal.js';
import { Controls } from './controls.js';
import { ErrorLog } from './errors.js';
import { Trails } from './trails.js';
import { Watch } from './watch.js';

/** How many agents are still followed in full once no view shows them. */
const KEPT_WATCHES = 8;

/** All that is kept of a live world while an inspector is attached. Every server and view of it shares one. */
export class Monitor extends Trails {
  readonly controls: Controls;
  readonly errors: ErrorLog;
  /** With how many views each has, the one that was chosen longest ago first. */
  private readonly watches = new Map<AgentHandle, { watch: Watch; views: number }>();
  private users = 0;
  private views = 0;

  private constructor(readonly world: WorldAccess) {
    super(world);
    this.controls = new Controls(world);
    this.errors = new ErrorLog(world, this);
    world.tracer = this;
  }

  /** Each call needs a `detach`. */
  static attach(world: WorldAccess): Monitor {
    const monitor = world.tracer instanceof Monitor ? world.tracer : new Monitor(world);
    monitor.users++;
    return monitor;
  }

  detach(): void {
    if (--this.users > 0) return;
    this.world.tracer = undefined;
    for (const agent of this.world.agents.values()) agent.trail = undefined;
    this.errors.close();
    this.controls.resume();
    for (const { watch } of this.watches.values()) watch.close();
    this.watches.clear();
  }

  /** A number for a view that has come. */
  nextView(): number {
    return ++this.views;
  }

  /** Follows an agent in full, for a view that calls `unwatch` in the end. */
  watch(agent: AgentHandle): Watch {
    const entry = this.watches.get(agent) ?? { watch: new Watch(agent, this), views: 0 };
    entry.views++;
    this.watches.delete(agent);
    this.watches.set(agent, entry);
    return entry.watch;
  }

  unwatch(agent: AgentHandle): void {
    const entry = this.watches.get(agent);
    if (entry) entry.views--;
    const unseen = [...this.watches.values()].filter(({ views }) => views === 0);
    for (const { watch } of unseen.slice(0, -KEPT_WATCHES)) {
      watch.close();
      this.watches.delete(watch.agent);
    }
  }
}
