import { builtIn } from '../../../internal.js';
import type { Values } from '../../../internal.js';
import { foresee } from './courses.js';
import type { Course } from './courses.js';
import { nodesOf, over } from './status.js';
import type { Part } from './status.js';

interface Memory {
  /** How far the next child is from the one that has ended. */
  step: number;
}

/** Runs one child at a time along a course, and never looks back. */
export function branching(
  kind: string,
  name: string | undefined,
  children: readonly Part[],
  course: Course,
): Part {
  const node = builtIn<Values, unknown, Memory>({
    kind,
    name,
    children: nodesOf(children),
    skips: true,
    exclusive: true,
    finite: true,
    memory: () => ({ step: 1 }),
    ready: (n) => foresee(n, course),
    onOutcome(n, index, status) {
      const next = course(index, status, false, n.errored);
      if (typeof next !== 'number') return next;
      n.memory.step = next - index;
    },
    onChild: (n, index) => n.run(index + n.memory.step),
  });
  return over(children, node);
}
