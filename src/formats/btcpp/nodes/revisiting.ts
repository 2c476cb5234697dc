import {
  approach,
  beginFrame,
  endTrial,
  giveUp,
  isTrying,
  Move,
  noteStretch,
  noteVisit,
  Standing,
} from './reactive-memory.js';
import type { Memory, Stretch } from './reactive-memory.js';
import type { Course } from './courses.js';
import { finishAs, forecast, SKIPPED, STATUSES, weigh } from './status.js';
import type { Call, Calls, Part, Status } from './status.js';

// The original ticks every child before the running one, on every tick. Here a child whose guards foretell
// its status is only watched. One that had to be run is run again each frame: beside the running child if it
// ended at once last time, and otherwise after the running child has stopped.

const pathOf = (n: Pick<Call<Memory>, 'childInfo'>, index: number) => n.childInfo(index).path;

const newStretch = (allSkipped: boolean, needsFrame: boolean): Stretch => ({
  visited: [],
  forgotten: [],
  allSkipped,
  needsFrame,
});

function standingOf(n: Call<Memory>, index: number): Standing {
  const { active } = n;
  if (active < 0) return Standing.Alone;
  return index < active && !n.isLeaving(active) ? Standing.Beside : Standing.Instead;
}

/** Only a trial has a second child running. Its state alone shows which, and a look at that leaves the route. */
function isUnderWay(n: Call<Memory>, index: number, isTrial: boolean): boolean {
  if (n.isPending(index)) return true;
  if (!isTrial) return index === n.active || n.isLeaving(index);
  const state = n.childState(index);
  return state !== 'none' && state !== 'done';
}

function consult(n: Call<Memory>, stretch: Stretch, index: number): Status | Move {
  const path = pathOf(n, index);
  const standing = standingOf(n, index);
  const answer = n.effect((outside) => approach(outside, stretch, path, standing));
  return STATUSES[answer] ?? answer;
}

function awaitFrame(n: Call<Memory>, { needsFrame }: Stretch): void {
  if (needsFrame && !n.isWaking && !n.effect(isTrying)) n.wake('frame');
}

/** The calls of a reactive node that may have to run the children before the running one. */
export function revisitingCalls(
  children: readonly Part[],
  course: Course,
  isForetold: readonly boolean[],
): Calls<Memory> {
  /** Forgets how the children from `first` on ended. Returns whether that has ended a trial. */
  function forgetFrom(n: Call<Memory>, first: number): boolean {
    const paths = children.slice(first).map((_, offset) => pathOf(n, first + offset));
    return n.effect((outside) => giveUp(outside, paths));
  }

  function makeRoom(n: Call<Memory>, wanted: number): void {
    const first = Math.min(wanted, n.active);
    const isTrial = forgetFrom(n, first);
    for (let index = first; index < children.length; index++)
      if (isUnderWay(n, index, isTrial)) n.halt(index);
  }

  /** The child on trial has not ended at once. No later one can start while it runs, so it is safe to halt them all. */
  function stopBehindTrial(n: Call<Memory>): void {
    const first = n.active + 1;
    forgetFrom(n, first);
    for (let index = first; index < children.length; index++) n.halt(index);
  }

  function follow(n: Call<Memory>): void {
    const { active } = n;
    let next: number | Status = 0;
    let stretch = newStretch(true, false);
    while (typeof next === 'number' && next !== active) {
      let status: Status | Move | undefined = forecast(n, next);
      if (status === undefined) {
        status = consult(n, stretch, next);
        if (typeof status === 'number') {
          if (status === Move.Run) n.run(next);
          else makeRoom(n, next);
          return awaitFrame(n, stretch);
        }
        stretch = newStretch(stretch.allSkipped, true);
      } else if (!children[next]!.isInstant) stretch.forgotten.push(pathOf(n, next));
      else if (!isForetold[next]) stretch.visited.push({ path: pathOf(n, next), status });
      stretch.allSkipped &&= status === SKIPPED;
      next = course(next, status, stretch.allSkipped, n.errored);
    }
    n.effect((outside) => noteStretch(outside, stretch));
    if (typeof next === 'number') awaitFrame(n, stretch);
    else finishAs(n, next);
  }

  return {
    start: follow,
    onChange: follow,
    onOutcome(n, index, result) {
      const { errored } = n;
      const path = pathOf(n, index);
      return weigh(n, children[index]!, result, (outside, status) => {
        const next = course(index, status, outside.memory.allSkipped && status === SKIPPED, errored);
        if (typeof next !== 'number') return next;
        noteVisit(outside, path, status);
      });
    },
    onChild(n, index) {
      if (n.active < 0 || index < n.active) n.effect(endTrial);
      follow(n);
    },
    onWake(n) {
      if (!n.effect(beginFrame) && !n.isLeaving(n.active)) stopBehindTrial(n);
      follow(n);
    },
  };
}
