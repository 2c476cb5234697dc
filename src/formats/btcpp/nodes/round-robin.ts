import { defineNode, FAILURE, SUCCESS } from '../../../index.js';
import type { Values } from '../../../internal.js';
import { nodesOf, SKIP_FLAG, SKIPPED, weigh } from './status.js';
import type { Call, Part } from './status.js';

const TURN = '(turn)';

interface Memory {
  tried: number;
  skips: number;
}

/** Nav2: tries children until one succeeds, and next time begins with the one after that. */
export function roundRobin(name: string | undefined, children: readonly Part[], wraps: boolean): Part {
  const count = children.length;
  const runNext = (n: Call<Memory>) => n.run(n.effect(({ values }) => (values[TURN] as number) % count));
  const node = defineNode<Values, unknown, Memory>({
    kind: 'roundRobin',
    name,
    pure: true,
    children: nodesOf(children),
    kept: SKIP_FLAG,
    keys: { own: { [TURN]: 0 }, keep: true },
    finite: true,
    memory: () => ({ tried: 0, skips: 0 }),
    start: runNext,
    onOutcome: (n, index, result) =>
      weigh(n, children[index]!, result, ({ memory, blackboard }, status) => {
        const isOver = !wraps && index === count - 1;
        if (status === SKIPPED) memory.skips++;
        blackboard.set(TURN, index + 1);
        if (status === SUCCESS && !isOver) return SUCCESS;
        if (++memory.tried === count || isOver) return memory.skips === count ? SKIPPED : FAILURE;
      }),
    onChild: runNext,
    onDone: (n, outcome) =>
      n.effect((outside) => {
        if (outcome !== SUCCESS || outside.memory.skips === count) outside.blackboard.set(TURN, 0);
      }),
  });
  return { node, canSkip: children.every((child) => child.canSkip) };
}
