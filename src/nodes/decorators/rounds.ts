import type { Scope } from '../../api/contract.js';

/** Runs the child of an endless loop if it is ready, and otherwise watches its entry guards. */
export function runWhenReady(n: Scope<unknown, unknown, unknown>): void {
  if (n.active < 0 && n.ready(0)) n.run(0);
}

/** The same, but first waits for a frame if the last round took no time. */
export function nextRound(n: Scope<unknown, unknown, unknown>): void {
  if (n.active < 0 && !n.isWaking && n.ready(0) && !n.yields()) n.run(0);
}
