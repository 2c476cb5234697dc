import { defineNode } from '../../../index.js';
import type { Inspection } from '../../../index.js';
import { checkNode } from '../../../internal.js';
import type { Values } from '../../../internal.js';
import { foresee } from './routes.js';
import type { Route } from './routes.js';
import { forecast, nodesOf, over, resultFor, SKIP_FLAG, SKIPPED, statusOf } from './status.js';
import type { Call, Part, Status } from './status.js';

// The original ticks every child before the running one, on every tick. Here a child whose guards foretell
// its status is only watched. One that had to be run is run again each frame: beside the running child if it
// ended at once last time, and otherwise after the running child has stopped.

/** How a child that the route has passed last ended. */
interface Visit {
  status: Status;
  wasInstant: boolean;
  /** It has yet to run in this frame. */
  isDue: boolean;
}

interface Memory {
  /** By path, since a reload may move the children. An entry is blanked, as `delete` would slow the object. */
  visits: Record<string, Visit | undefined>;
  /** When the latest child was run. */
  since: number;
  /** The first active child runs beside a later one, in the hope that it ends at once. */
  isTrying: boolean;
  allSkipped: boolean;
}

const pathOf = (n: Inspection<Values, unknown, Memory>, index: number) => n.childInfo(index).path;

function forget(n: Call<Memory>, index: number): void {
  const { visits } = n.memory;
  const path = pathOf(n, index);
  if (visits[path]) visits[path] = undefined;
}

function endTrial(n: Call<Memory>): void {
  if (n.memory.isTrying) n.wake(undefined);
  n.memory.isTrying = false;
}

/** Follows a route, and follows it again from the first child whenever that could lead elsewhere. */
export function reactive(
  kind: string,
  name: string | undefined,
  children: readonly Part[],
  route: Route,
): Part {
  // A condition's guard always tells its status, so it is never run and needs no visit.
  const isForetold = children.map(
    ({ node }) => node.kind === 'condition' && checkNode(kind, node).definition.isCheck,
  );

  /** Stops the children from `first` on, and forgets how they ended. */
  function abandon(n: Call<Memory>, first: number): void {
    endTrial(n);
    for (let index = first; index < children.length; index++) {
      forget(n, index);
      const state = n.childState(index);
      if (n.isPending(index) || (state !== 'none' && state !== 'done')) n.halt(index);
    }
  }

  function enter(n: Call<Memory>, index: number, wasInstant: boolean): void {
    const { active, memory } = n;
    const mayTry = wasInstant && index < active && !memory.isTrying && !n.isLeaving(active);
    if (active >= 0 && !mayTry) return abandon(n, Math.min(index, active));
    memory.since = n.now;
    memory.isTrying = active >= 0;
    if (memory.isTrying) n.wake(0);
    n.run(index);
  }

  function follow(n: Call<Memory>): void {
    const { active, memory } = n;
    let next: number | Status = 0;
    let needsFrame = false;
    memory.allSkipped = true;
    while (typeof next === 'number' && next !== active) {
      let status = forecast(n, next);
      if (status === undefined) {
        const visit: Visit | undefined = memory.visits[pathOf(n, next)];
        if (!visit || visit.isDue) {
          enter(n, next, visit?.wasInstant === true);
          break;
        }
        status = visit.status;
        needsFrame = true;
      } else if (!children[next]!.isInstant) forget(n, next);
      else if (!isForetold[next]) memory.visits[pathOf(n, next)] = { status, wasInstant: true, isDue: false };
      memory.allSkipped &&= status === SKIPPED;
      next = route(next, status, memory.allSkipped, n.errored);
    }
    if (typeof next !== 'number') n.finish(resultFor(n, next));
    else if (!memory.isTrying && needsFrame !== n.isWaking) n.wake(needsFrame ? 'frame' : undefined);
  }

  const node = defineNode<Values, unknown, Memory>({
    kind,
    name,
    children: nodesOf(children),
    kept: SKIP_FLAG,
    chooses: true,
    memory: () => ({ visits: {}, since: 0, isTrying: false, allSkipped: true }),
    ready: (n) => foresee(n, route),
    start: follow,
    onChange: follow,
    onOutcome(n, index, result) {
      const { memory } = n;
      const status = statusOf(n, children[index]!, result);
      const next = route(index, status, memory.allSkipped && status === SKIPPED, n.errored);
      if (typeof next !== 'number') return resultFor(n, next);
      const wasInstant = memory.isTrying || memory.since === n.now;
      memory.visits[pathOf(n, index)] = { status, wasInstant, isDue: false };
    },
    onChild(n, index) {
      if (n.active < 0 || index < n.active) endTrial(n);
      follow(n);
    },
    onWake(n) {
      if (!n.memory.isTrying) {
        for (const visit of Object.values(n.memory.visits)) if (visit) visit.isDue = true;
      } else if (!n.isLeaving(n.active)) abandon(n, n.active + 1);
      follow(n);
    },
  });
  return over(children, node);
}
