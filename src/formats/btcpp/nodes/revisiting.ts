import type { Course } from './courses.js';
import { forecast, SKIPPED } from './status.js';
import type { Call, Calls, Part, Status } from './status.js';

// The original ticks every child before the running one, on every tick. Here a child whose guards foretell
// its status is only watched. One that had to be run is run again each frame: beside the running child if it
// ended at once last time, and otherwise after the running child has stopped.

/** How a child that the course has passed last ended. */
interface Visit {
  status: Status;
  wasInstant: boolean;
  /** It has yet to run in this frame. */
  isDue: boolean;
}

/** The memory of a reactive node. */
export interface Memory {
  /** By path, since a reload may move the children. An entry is blanked, as `delete` would slow the object. */
  visits: Record<string, Visit | undefined>;
  /** Whether there may be any. Looking one up is slow, and mostly there is none. */
  hasVisits?: boolean;
  /** When the latest child was run. */
  since: number;
  /** The first active child runs beside a later one, in the hope that it ends at once. */
  isTrying: boolean;
  allSkipped: boolean;
}

const pathOf = (n: Call<Memory>, index: number) => n.childInfo(index).path;

function forget(n: Call<Memory>, index: number): void {
  const { memory } = n;
  if (memory.hasVisits === false || !memory.visits[pathOf(n, index)]) return;
  memory.visits[pathOf(n, index)] = undefined;
  memory.hasVisits = Object.values(memory.visits).some(Boolean);
}

function remember(n: Call<Memory>, index: number, status: Status, wasInstant: boolean): void {
  n.memory.visits[pathOf(n, index)] = { status, wasInstant, isDue: false };
  n.memory.hasVisits = true;
}

const visitOf = (n: Call<Memory>, index: number) =>
  n.memory.hasVisits === false ? undefined : n.memory.visits[pathOf(n, index)];

function endTrial(n: Call<Memory>): void {
  if (!n.memory.isTrying) return;
  n.wake(undefined);
  n.memory.isTrying = false;
}

/** Asks for a frame if an earlier child's status was only remembered, and otherwise withdraws that wish. */
function awaitFrame(n: Call<Memory>, isNeeded: boolean): void {
  if (n.memory.isTrying) return;
  if (isNeeded !== n.isWaking) n.wake(isNeeded ? 'frame' : undefined);
}

/** The calls of a reactive node that may have to run the children before the running one. */
export function revisitingCalls(
  children: readonly Part[],
  course: Course,
  isForetold: readonly boolean[],
  isFallback: boolean,
): Calls<Memory> {
  const canScan = isFallback && children.every((child, index) => !child.isInstant || isForetold[index]);

  /** With nothing to remember, a fallback passes the children that are not ready as quickly as a selector does. */
  function firstOfInterest(n: Call<Memory>, active: number): number {
    if (!canScan || n.memory.hasVisits !== false) return 0;
    const end = active < 0 ? children.length - 1 : active;
    const first = n.firstReady(end);
    return first < 0 ? end : first;
  }

  /** Stops the children from `first` on, and forgets how they ended. */
  function haltFrom(n: Call<Memory>, first: number): void {
    endTrial(n);
    for (let index = first; index < children.length; index++) {
      forget(n, index);
      if (n.status(index) !== 'idle') n.halt(index);
    }
  }

  /** Runs a child whose last status does not serve, or first makes room for it. */
  function runChild(n: Call<Memory>, index: number): void {
    const { active, memory } = n;
    const isBeside = index < active && n.status(active) !== 'leaving';
    const mayTry = isBeside && visitOf(n, index)?.wasInstant === true && !memory.isTrying;
    if (active >= 0 && !mayTry) return haltFrom(n, Math.min(index, active));
    memory.since = n.now;
    memory.isTrying = mayTry;
    if (mayTry) n.wake(0);
    n.run(index);
  }

  function follow(n: Call<Memory>): void {
    const { active, memory } = n;
    let next: number | Status = firstOfInterest(n, active);
    let needsFrame = false;
    memory.allSkipped = next === 0;
    while (typeof next === 'number' && next !== active) {
      let status = forecast(n, next);
      if (status === undefined) {
        const visit = visitOf(n, next);
        if (!visit || visit.isDue) {
          runChild(n, next);
          break;
        }
        status = visit.status;
        needsFrame = true;
      } else if (!children[next]!.isInstant) forget(n, next);
      else if (!isForetold[next]) remember(n, next, status, true);
      memory.allSkipped &&= status === SKIPPED;
      next = course(next, status, memory.allSkipped, n.errored);
    }
    if (typeof next === 'number') awaitFrame(n, needsFrame);
    else n.finish(next);
  }

  return {
    memory: () => ({ visits: {}, hasVisits: false, since: 0, isTrying: false, allSkipped: true }),
    // An earlier child that now fails must do so before the running one can end.
    wakesFirst: true,
    shiftMemory: (memory, ms) => ({ ...memory, since: memory.since + ms }),
    start: follow,
    onChange: follow,
    onOutcome(n, index, status) {
      const { memory } = n;
      const next = course(index, status, memory.allSkipped && status === SKIPPED, n.errored);
      if (typeof next !== 'number') return next;
      // One whose guards have ended it is only watched from now on.
      if (!children[index]!.isInstant && forecast(n, index) === status) forget(n, index);
      else remember(n, index, status, memory.isTrying || memory.since === n.now);
    },
    onChild(n, index) {
      if (n.active < 0 || index < n.active) endTrial(n);
      follow(n);
    },
    onWake(n) {
      if (!n.memory.isTrying) {
        for (const visit of Object.values(n.memory.visits)) if (visit) visit.isDue = true;
      } else if (n.status(n.active) !== 'leaving') {
        // The child on trial has not ended at once. No later one can start while it runs, so all can be halted.
        haltFrom(n, n.active + 1);
      }
      follow(n);
    },
  };
}
