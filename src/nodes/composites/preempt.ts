import type { Inspection } from '../../api/contract.js';
import type { Preempt, PreemptRule } from '../../api/nodes.js';
import { refuse } from '../../support/checks.js';

/** Refuses anything that is no `PreemptRule`. */
export function checkPreempt(label: string, rule: unknown): void {
  if (typeof rule === 'function' || rule === 'stop' || rule === 'suspend' || rule === 'abort') return;
  refuse(`${label}: preempt`, "'stop', 'suspend', 'abort' or a function", rule);
}

/** What a rule says should happen to the child `outgoing` when `incoming` displaces it. */
export function preemptOf<B>(
  rule: PreemptRule<B>,
  n: Inspection<B, unknown, unknown>,
  outgoing: number,
  incoming: number,
): Preempt {
  return typeof rule === 'function' ? rule(n.childInfo(outgoing), n.childInfo(incoming), n.values) : rule;
}
