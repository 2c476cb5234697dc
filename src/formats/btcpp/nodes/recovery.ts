import { defineNode, FAILURE, SUCCESS } from '../../../index.js';
import type { Values } from '../../../internal.js';
import { nodesOf, SKIP_FLAG, weigh } from './status.js';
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
    pure: true,
    children: nodesOf(children),
    kept: SKIP_FLAG,
    finite: true,
    // The recoveries so far.
    memory: () => 0,
    onOutcome: (n, index, result) =>
      weigh(n, children[index]!, result, (outside, status) => {
        if (index === 1) return status === SUCCESS ? undefined : FAILURE;
        if (status !== FAILURE || outside.memory++ >= retries(outside.values)) return status;
      }),
    onChild: (n, index) => n.run(1 - index),
  });
  return { node, canSkip: children[0]!.canSkip };
}
