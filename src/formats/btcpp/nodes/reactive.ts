import { defineNode } from '../../../index.js';
import { checkNode } from '../../../internal.js';
import type { Values } from '../../../internal.js';
import { freshMemory, shiftMemory } from './reactive-memory.js';
import type { Memory } from './reactive-memory.js';
import { revisitingCalls } from './revisiting.js';
import { foresee, lookAhead } from './courses.js';
import type { Course } from './courses.js';
import { finishAs, nodesOf, over, SKIP_FLAG, SKIPPED, STATUSES, weigh } from './status.js';
import type { Call, Calls, Part } from './status.js';

/** Follows a course, and follows it again from the first child whenever that could lead elsewhere. */
export function reactive(
  kind: string,
  name: string | undefined,
  children: readonly Part[],
  course: Course,
): Part {
  // A condition's guard always tells its status, so it is never run and needs no visit.
  const isForetold = children.map(
    ({ node }) => node.kind === 'condition' && checkNode(kind, node).definition.isCheck === true,
  );
  const leadsOn = (index: number) =>
    STATUSES.some((status) => typeof course(index, status, false, false) === 'number');
  const revisits = isForetold.some((foretold, index) => !foretold && leadsOn(index));
  const node = defineNode<Values, unknown, Memory>({
    kind,
    name,
    pure: true,
    children: nodesOf(children),
    kept: SKIP_FLAG,
    chooses: true,

    ...(revisits && { memory: freshMemory, shiftMemory }),
    ready: (n) => foresee(n, course),
    ...(revisits ? revisitingCalls(children, course, isForetold) : watchingCalls(children, course)),
  });
  return over(children, node);
}

/** The calls of a node whose course passes only conditions. Guards say all there is to know, so it remembers nothing. */
function watchingCalls(children: readonly Part[], course: Course): Calls<Memory> {
  const follow = (n: Call<Memory>) => {
    const { active } = n;
    const next = lookAhead(n, course, active);
    if (typeof next !== 'number') finishAs(n, next);
    else if (active < 0) n.run(next);
    else if (next !== active) n.halt(active);
  };
  return {
    start: follow,
    onChange: follow,
    onChild: follow,
    onOutcome(n, index, result) {
      const { errored } = n;
      return weigh(n, children[index]!, result, (_, status) => {
        // No condition is skipped.
        const next = course(index, status, index === 0 && status === SKIPPED, errored);
        if (typeof next !== 'number') return next;
      });
    },
  };
}
