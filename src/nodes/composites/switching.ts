import type { Inspection, NodeKind, Probe, Scope } from '../../api/contract.js';
import { FAILURE, SUCCESS } from '../../api/events.js';
import type { PreemptRule } from '../../api/nodes.js';
import { displacement, NONE } from './preempt.js';

/**
 * The calls of a node that runs the child which the value of its only guard names, and ends as that child
 * does. `indexOf` is given whether the value is truthy, and gives `NONE` if it names none. With no `preempt`, it chooses only once.
 */
export function switchingCalls<B>(
  indexOf: (isTruthy: boolean, n: Probe) => number,
  preempt: PreemptRule<B> | undefined,
): Partial<NodeKind<B>> {
  const named = (n: Probe) => {
    const isTruthy = n.test(0);
    return n.errored ? NONE : indexOf(isTruthy, n);
  };
  const ready = (n: Probe) => {
    const index = named(n);
    return index !== NONE && n.ready(index);
  };
  const start = (n: Scope<B, unknown, undefined>) => {
    const index = named(n);
    if (index === NONE) n.finish(FAILURE);
    else n.run(index);
  };
  if (preempt === undefined) return { ready, start };

  const rivalOf = (n: Probe, active: number) => {
    const index = named(n);
    return index === active ? NONE : index;
  };
  /** Whether a child that ends has handed back to a suspended one. */
  const handsBack = (n: Inspection<B, unknown, undefined>) => {
    const index = n.holding ? named(n) : NONE;
    return index !== NONE && n.isHeld(index);
  };
  return {
    ready,
    start,
    holds: (n) => named(n) !== NONE,
    onOutcome: (n, _, result) => (handsBack(n) ? undefined : result),
    onChild: (n, _, end) =>
      (end === SUCCESS || end === FAILURE) && !handsBack(n) ? n.finish(end) : start(n),
    onChange(n) {
      const { active } = n;
      if (named(n) === NONE && !n.isLeaving(active)) return n.finish(FAILURE);
      const how = displacement(preempt, n, active, rivalOf);
      if (how) n.halt(active, how);
    },
  };
}
