import { checkNode, isCheck } from '../../../internal.js';
import type { ControlFlow } from './control-flow.js';
import type { Part } from './part.js';
import type { Call, Calls } from './spec.js';
import { predictStatus, SKIPPED } from './status.js';
import type { Status } from './status.js';

// On every tick, BehaviorTree.CPP ticks every child before the running one. Here a child whose guards predict
// its status is only watched. Any other is run again each frame: alongside the running child if it ended at
// once last time, and otherwise after the running child has stopped.

/** The last result of a child before the running one. */
interface Visit {
  status: Status;
  wasInstant: boolean;
  /** It has yet to run in this frame. */
  isDue: boolean;
}

/** The memory of a reactive node. */
export interface Memory {
  /**
   * By path, since a reload may move the children. It is usually absent, which saves a slow look-up. An entry is set to
   * `undefined`, as `delete` would slow the object.
   */
  visits: Record<string, Visit | undefined> | undefined;
  /** When the latest child was run. */
  since: number;
  /** An earlier child is being rerun without stopping the running one, since it is expected to end at once. */
  isTrying: boolean;
  allSkipped: boolean;
}

const pathOf = (n: Call<Memory>, index: number) => n.childInfo(index).path;

function forget(n: Call<Memory>, memory: Memory, index: number): void {
  const { visits } = memory;
  if (visits?.[pathOf(n, index)] === undefined) return;
  visits[pathOf(n, index)] = undefined;
  if (!Object.values(visits).some(Boolean)) memory.visits = undefined;
}

function remember(n: Call<Memory>, index: number, status: Status, wasInstant: boolean): void {
  (n.memory.visits ??= {})[pathOf(n, index)] = { status, wasInstant, isDue: false };
}

function endRerun(n: Call<Memory>, memory: Memory): void {
  if (!memory.isTrying) return;
  n.wake(undefined);
  memory.isTrying = false;
}

/** Whether a node's guards can predict nothing but its failure: it has none, or they are conditions before some work. */
function runsOnceReady(node: unknown): boolean {
  const { spec, children } = checkNode('A child', node);
  const firstStep = children.find((child) => !isCheck(child));
  if (spec.ready !== 'all') return spec.ready === undefined;
  return firstStep !== undefined && firstStep.spec.ready === undefined;
}

/** For a reactive node that may have to rerun the children before the running one. */
export function revisitingCalls(
  children: readonly Part[],
  flow: ControlFlow,
  isCondition: readonly boolean[],
  isFallback: boolean,
): Calls<Memory> {
  const canScan = isFallback && children.every((child, index) => !child.isInstant || isCondition[index]);
  const runsIfReady = children.map(({ node }) => runsOnceReady(node));

  /** Stops the children from `first` on, and forgets how they ended. */
  function haltFrom(n: Call<Memory>, memory: Memory, first: number): void {
    endRerun(n, memory);
    for (let index = first; index < children.length && memory.visits; index++) forget(n, memory, index);
    n.haltFrom(first);
  }

  /** Runs a child that has no up-to-date status. If the active child must stop first, it only halts that. */
  function runChild(n: Call<Memory>, memory: Memory, index: number, active: number, visit?: Visit): void {
    const mayTry =
      visit?.wasInstant === true && !memory.isTrying && index < active && n.status(active) !== 'leaving';
    if (active >= 0 && !mayTry) return haltFrom(n, memory, Math.min(index, active));
    memory.since = n.now;
    memory.isTrying = mayTry;
    if (mayTry) n.wake(0);
    n.run(index);
  }

  function follow(n: Call<Memory>, memory: Memory, active: number): void {
    let next: number | Status = 0;
    let isReady = false;
    // With no remembered visits, a fallback skips unready children as fast as a selector does.
    if (canScan && memory.visits === undefined) {
      const end = active < 0 ? children.length - 1 : active;
      const first = n.firstReady(end);
      next = first < 0 ? end : first;
      isReady = first >= 0 && runsIfReady[first]!;
    }
    let needsFrame = false;
    memory.allSkipped = next === 0;
    while (typeof next === 'number' && next !== active) {
      let status: Status | undefined = isReady ? undefined : predictStatus(n, next);
      if (status === undefined) {
        const visit = memory.visits?.[pathOf(n, next)];
        if (!visit || visit.isDue) {
          runChild(n, memory, next, active, visit);
          break;
        }
        status = visit.status;
        needsFrame = true;
      } else if (!children[next]!.isInstant) forget(n, memory, next);
      else if (!isCondition[next]) remember(n, next, status, true);
      memory.allSkipped &&= status === SKIPPED;
      next = flow(next, status, memory.allSkipped, n.errored);
    }
    if (typeof next !== 'number') n.finish(next);
    // A frame is needed while a remembered status is in use.
    else if (!memory.isTrying && needsFrame !== n.isWaking) n.wake(needsFrame ? 'frame' : undefined);
  }

  const followNow = (n: Call<Memory>) => follow(n, n.memory, n.active);

  return {
    memory: () => ({ visits: undefined, since: 0, isTrying: false, allSkipped: true }),
    // An earlier child that now fails must do so before the running one can end.
    wakesFirst: true,
    shiftMemory: (memory, ms) => ({ ...memory, since: memory.since + ms }),
    start: followNow,
    onChange: followNow,
    onOutcome(n, index, status) {
      const { memory } = n;
      const next = flow(index, status, memory.allSkipped && status === SKIPPED, n.errored);
      if (typeof next !== 'number') return next;
      // A child that its guards ended is only watched from now on.
      if (!children[index]!.isInstant && predictStatus(n, index) === status) forget(n, memory, index);
      else remember(n, index, status, memory.isTrying || memory.since === n.now);
    },
    onChild(n, index) {
      const { active, memory } = n;
      if (active < 0 || index < active) endRerun(n, memory);
      follow(n, memory, active);
    },
    onWake(n) {
      const { active, memory } = n;
      if (!memory.isTrying) {
        for (const visit of Object.values(memory.visits ?? {})) if (visit) visit.isDue = true;
      } else if (n.status(active) !== 'leaving') {
        // The rerun child did not end at once after all, so halt every later one.
        haltFrom(n, memory, active + 1);
      }
      follow(n, memory, active);
    },
  };
}
