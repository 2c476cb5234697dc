import type { LifecycleEvent } from '../../index.js';
import type { WorldAccess } from '../../internal.js';
import type { Breakpoint } from '../protocol.js';

/** The ms of one step. */
const STEP = 16;

/** One view's hold on a world's time. */
export class Controls {
  breakpoints: readonly Breakpoint[] = [];
  pausedBy: Breakpoint | undefined;
  private hasPaused = false;

  constructor(private readonly world: WorldAccess) {}

  pause(): void {
    this.world.pause();
    this.hasPaused = true;
  }

  resume(): void {
    this.world.resume();
    this.refresh();
  }

  step(): void {
    this.pause();
    this.pausedBy = undefined;
    this.world.step(STEP);
  }

  /** Pauses if an event meets a breakpoint. */
  check({ node, state }: LifecycleEvent): void {
    const met = this.breakpoints.find((point) => point.state === state && point.path === node.path);
    if (!met) return;
    this.pause();
    this.pausedBy = met;
  }

  /** Forgets a pause that is over. Another view may have ended it. */
  refresh(): void {
    if (this.world.clock.isPaused) return;
    this.hasPaused = false;
    this.pausedBy = undefined;
  }

  close(): void {
    if (this.hasPaused) this.resume();
  }
}
