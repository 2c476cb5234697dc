import { defineNode } from '../../../index.js';
import type { Blackboard, Outcome } from '../../../index.js';
import type { Values } from '../../../internal.js';
import { forecast, over, readinessOf, resultFor, SKIP_FLAG, statusOf } from './status.js';
import type { Part, Status } from './status.js';

/** Something that writes keys. */
export type Effect = (blackboard: Blackboard<Values>) => void;

/** Ends as its child does, with an effect for some of the ways in which that can end. */
export function afterwards(
  kind: string,
  name: string | undefined,
  effects: Partial<Record<Outcome | Status, Effect>>,
  child: Part,
): Part {
  const { stopped } = effects;
  const node = defineNode<Values>({
    kind,
    name,
    children: [child.node],
    kept: SKIP_FLAG,
    ready(n) {
      const status = forecast(n, 0);
      return readinessOf(status && effects[status] ? undefined : status);
    },
    onOutcome(n, _, result) {
      const status = statusOf(n, child, result);
      effects[status]?.(n.blackboard);
      return resultFor(n, status);
    },
    onDone: stopped && ((n, outcome) => (outcome === 'stopped' ? stopped(n.blackboard) : undefined)),
  });
  return over([child], node);
}
