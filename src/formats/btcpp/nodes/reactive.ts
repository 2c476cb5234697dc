import { defineNode } from '../../../index.js';
import { checkNode } from '../../../internal.js';
import type { Values } from '../../../internal.js';
import { freshMemory } from './reactive-memory.js';
import type { Memory } from './reactive-memory.js';
import { revisitingCalls } from './revisiting.js';
import { foresee, lookAhead } from './routes.js';
import type { Route } from './routes.js';
import { finishAs, nodesOf, over, SKIP_FLAG, SKIPPED, STATUSES, weigh } from './status.js';
import type { Call, Calls, Part } from './status.js';

/** Follows a route, and follows it again from the first child whenever that could lead elsewhere. */
export function reactive(
  kind: string,
  name: string | undefined,
  children: readonly Part[],
  route: Route,
): Part {
  // A condition's guard always tells its status, so it is never run and needs no visit.
  const isForetold = children.map(
    ({ node }) => node.kind === 'condition' && checkNode(kind, node).definition.isCheck === true,
  );
  const leadsOn = (index: number) =>
    STATUSES.some((status) => typeof route(index, status, false, false) === 'number');
  const revisits = isForetold.some((foretold, index) => !foretold && leadsOn(index));
  const node = defineNode<Values, unknown, Memory>({
    kind,
    name,
    pure: true,
    children: nodesOf(children),
    kept: SKIP_FLAG,
    chooses: true,
    // Snapshots have it for every node of this kind, even one that revisits nothing.
    memory: freshMemory,
    ready: (n) => foresee(n, route),
    ...(revisits ? revisitingCalls(children, route, isForetold) : watchingCalls(children, route)),
  });
  return over(children, node);
}

/** The calls of a node whose route passes only conditions. Guards say all there is to know, so it remembers nothing. */
function watchingCalls(children: readonly Part[], route: Route): Calls<Memory> {
  const follow = (n: Call<Memory>) => {
    const { active } = n;
    const next = lookAhead(n, route, active);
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
        const next = route(index, status, index === 0 && status === SKIPPED, errored);
        if (typeof next !== 'number') return next;
      });
    },
  };
}
