import { defineNode, SUCCESS } from '../../../index.js';
import type { Values } from '../../../internal.js';
import { chain } from './courses.js';
import { nodesOf, SKIP_FLAG, SKIPPED, weigh } from './status.js';
import type { Part } from './status.js';

const PLACE = '(place)';

interface Memory {
  skips: number;
}

/** A sequence that starts again at the child that failed or, unless it `forgetsOnHalt`, was stopped. */
export function sequenceWithMemory(
  name: string | undefined,
  children: readonly Part[],
  forgetsOnHalt: boolean,
): Part {
  const course = chain(SUCCESS, children.length);
  const node = defineNode<Values, unknown, Memory>({
    kind: 'sequenceWithMemory',
    name,
    pure: true,
    children: nodesOf(children),
    kept: SKIP_FLAG,
    keys: { own: { [PLACE]: 0 }, keep: true },
    order: 'inTurn',
    finite: true,
    memory: () => ({ skips: 0 }),
    // A reload may have left fewer children.
    start: (n) => n.run(n.effect(({ values }) => Math.min(values[PLACE] as number, children.length - 1))),
    onOutcome: (n, index, result) =>
      weigh(n, children[index]!, result, ({ memory, blackboard }, status) => {
        if (status === SKIPPED) memory.skips++;
        const next = course(index, status, memory.skips === children.length, false);
        blackboard.set(PLACE, status === 'failure' ? index : (index + 1) % children.length);
        if (typeof next !== 'number') return next;
      }),
    onChild: (n, index) => n.run(index + 1),
    onDone(n, outcome) {
      if (outcome === 'stopped' && forgetsOnHalt) n.effect(({ blackboard }) => blackboard.set(PLACE, 0));
    },
  });
  return { node, canSkip: children.every((child) => child.canSkip) };
}
