import { defineNode, FAILURE, SUCCESS } from '../../../index.js';
import type { Values } from '../../../internal.js';
import { nodesOf, resultFor, SKIP_FLAG, statusOf } from './status.js';
import type { Part, Setting } from './status.js';

/** Nav2: when the first child fails, runs the second and, if that succeeds, tries the first again. */
export function recovery(
  name: string | undefined,
  children: readonly Part[],
  retries: Setting<number>,
): Part {
  const node = defineNode<Values, unknown, number>({
    kind: 'recovery',
    name,
    children: nodesOf(children),
    kept: SKIP_FLAG,
    finite: true,
    // The recoveries so far.
    memory: () => 0,
    onOutcome(n, index, result) {
      const status = statusOf(n, children[index]!, result);
      if (index === 1) return status === SUCCESS ? undefined : FAILURE;
      if (status !== FAILURE || n.memory++ >= retries(n.values)) return resultFor(n, status);
    },
    onChild: (n, index) => n.run(1 - index),
  });
  return { node, canSkip: children[0]!.canSkip };
}
