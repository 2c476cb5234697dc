import { builtIn, isCheck } from '../../../internal.js';
import type { Values } from '../../../internal.js';
import { revisitingCalls } from './revisiting.js';
import type { Memory } from './revisiting.js';
import { foresee, lookAhead } from './courses.js';
import type { Course } from './courses.js';
import { nodesOf, over, SKIPPED, STATUSES } from './status.js';
import type { Call, Calls, Part } from './status.js';

/** Follows a course, and follows it again from the first child whenever that could lead elsewhere. */
export function reactive(
  kind: string,
  name: string | undefined,
  children: readonly Part[],
  course: Course,
  ready: Calls<Memory>['ready'] = (n) => foresee(n, course),
): Part {
  // A condition's guard always tells its status, so it is never run and needs no visit.
  const isForetold = children.map(({ node }) => node.kind === 'condition' && isCheck(node));
  const leadsOn = (index: number) =>
    STATUSES.some((status) => typeof course(index, status, false, false) === 'number');
  const revisits = isForetold.some((foretold, index) => !foretold && leadsOn(index));
  const node = builtIn<Values, unknown, Memory>({
    kind,
    name,
    children: nodesOf(children),
    skips: true,
    chooses: true,
    ready,
    ...(revisits ? revisitingCalls(children, course, isForetold, ready === 'any') : watchingCalls(course)),
  });
  return over(children, node);
}

/** The calls of a node whose course passes only conditions. Guards say all there is to know, so it remembers nothing. */
function watchingCalls(course: Course): Calls<Memory> {
  const follow = (n: Call<Memory>) => {
    const { active } = n;
    const next = lookAhead(n, course, active);
    if (typeof next !== 'number') n.finish(next);
    else if (active < 0) n.run(next);
    else if (next !== active) n.halt(active);
  };
  return {
    exclusive: true,
    start: follow,
    onChange: follow,
    onChild: follow,
    onOutcome(n, index, status) {
      // No condition is skipped.
      const next = course(index, status, index === 0 && status === SKIPPED, n.errored);
      if (typeof next !== 'number') return next;
    },
  };
}
