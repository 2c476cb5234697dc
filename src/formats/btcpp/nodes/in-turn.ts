import { defineNode } from '../../../index.js';
import type { NodeKind } from '../../../index.js';
import type { Values } from '../../../internal.js';
import { foresee } from './courses.js';
import type { Course } from './courses.js';
import { nodesOf, over, SKIP_FLAG, SKIPPED, weigh } from './status.js';
import type { Part } from './status.js';

interface Memory {
  allSkipped: boolean;
  /** How far the next child is from the one that has ended. A reload may have moved both. */
  step: number;
}

/** Runs one child at a time along a course, and never looks back. */
export function inTurn(
  traits: Pick<NodeKind<Values>, 'kind' | 'name' | 'order' | 'chooses'>,
  children: readonly Part[],
  course: Course,
): Part {
  const node = defineNode<Values, unknown, Memory>({
    ...traits,
    pure: true,
    children: nodesOf(children),
    kept: SKIP_FLAG,
    finite: true,
    memory: () => ({ allSkipped: true, step: 1 }),
    ready: (n) => foresee(n, course),
    onOutcome(n, index, result) {
      const { errored } = n;
      return weigh(n, children[index]!, result, ({ memory }, status) => {
        memory.allSkipped &&= status === SKIPPED;
        const next = course(index, status, memory.allSkipped, errored);
        if (typeof next !== 'number') return next;
        memory.step = next - index;
      });
    },
    onChild: (n, index) => n.run(index + n.effect(({ memory }) => memory.step)),
  });
  return over(children, node);
}
