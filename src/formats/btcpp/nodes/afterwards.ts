import type { Blackboard, Outcome } from '../../../index.js';
import { builtIn } from '../../../internal.js';
import type { Values } from '../../../internal.js';
import { forecast, over, readinessOf } from './status.js';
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
  const node = builtIn<Values>({
    kind,
    name,
    children: [child.node],
    skips: true,
    ready(n) {
      const status = forecast(n, 0);
      return readinessOf(status && effects[status] ? undefined : status);
    },
    onOutcome(n, _, status) {
      effects[status]?.(n.blackboard);
      return status;
    },
    onDone: stopped && ((n, outcome) => (outcome === 'stopped' ? stopped(n.blackboard) : undefined)),
  });
  return over([child], node);
}
