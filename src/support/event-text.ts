import type { LifecycleEvent } from '../api/events.js';

/** An event's state as traces and timelines print it: `running`, `done(stopped)`. */
export function stateText({ state, outcome }: LifecycleEvent): string {
  return state === 'done' ? `done(${outcome})` : state;
}

/** A world time, without the rounding errors that sums of fractional frames have. */
export function timeText(time: number): string {
  return String(Number(time.toFixed(3)));
}
