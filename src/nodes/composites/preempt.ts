import type { Scope } from '../../api/contract.js';
import type { Preempt, PreemptRule } from '../../api/nodes.js';
import { checkHalt, isPreempt, refuse } from '../../support/checks.js';

/** In place of a child's index. */
export const NONE = -1;

const WAYS: readonly Preempt[] = ['stop', 'suspend', 'abort'];

/** Refuses anything that is no `PreemptRule`. */
export function checkPreempt(label: string, rule: unknown): void {
  if (typeof rule === 'function' || isPreempt(rule)) return;
  refuse(`${label}: preempt`, "'stop', 'suspend', 'abort' or a function", rule);
}

/** Whether a rule can leave a branch suspended. */
export function maySuspend(rule: PreemptRule<never>): boolean {
  return rule !== 'stop' && rule !== 'abort';
}

/**
 * How to halt the active child after a change, if at all. `rivalOf` names the child that should take over,
 * or `NONE`. A child that has not begun is withdrawn, so that the choice is made afresh; one that is leaving
 * anyway can only be aborted.
 */
export function displacement<B, M>(
  rule: PreemptRule<B>,
  n: Scope<B, unknown, M>,
  active: number,
  rivalOf: (n: Scope<B, unknown, M>, active: number, changed: number) => number,
  changed = NONE,
): Preempt | undefined {
  if (n.isPending(active)) return 'stop';
  const isLeaving = n.isLeaving(active);
  if (isLeaving && (rule === 'stop' || rule === 'suspend')) return undefined;
  const rival = rivalOf(n, active, changed);
  if (rival === NONE) return undefined;
  if (typeof rule !== 'function') return rule;
  const [outgoing, incoming] = [n.childInfo(active), n.childInfo(rival)];
  const how =
    WAYS[
      n.effect(({ values }) => {
        const way = rule(outgoing, incoming, values);
        checkHalt(way);
        return WAYS.indexOf(way);
      })
    ];
  return !isLeaving || how === 'abort' ? how : undefined;
}
