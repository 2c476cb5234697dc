import type { Scope, Surroundings } from '../api/contract.js';
import type { Duration } from '../api/nodes.js';

/** A call that asks for `onWake` after a duration. */
export function wakeAfter<B, S>(duration: Duration<B, S>): (n: Scope<B, S, undefined>) => void {
  const wake = (outside: Surroundings<B, S, undefined>) => outside.wake(outside.duration(duration));
  return (n) => n.effect(wake);
}
