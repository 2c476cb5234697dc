import { defineNode } from '../../../index.js';
import type { Blackboard, Outcome } from '../../../index.js';
import type { Values } from '../../../internal.js';
import { forecast, over, readinessOf, SKIP_FLAG, weigh } from './status.js';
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
    pure: true,
    children: [child.node],
    kept: SKIP_FLAG,
    ready(n) {
      const status = forecast(n, 0);
      return readinessOf(status && effects[status] ? undefined : status);
    },
    onOutcome: (n, _, result) =>
      weigh(n, child, result, (outside, status) => {
        effects[status]?.(outside.blackboard);
        return status;
      }),
    onDone:
      stopped &&
      ((n, outcome) => {
        if (outcome === 'stopped') n.effect(({ blackboard }) => void stopped(blackboard));
      }),
  });
  return over([child], node);
}
