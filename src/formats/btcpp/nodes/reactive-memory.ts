import { STATUSES } from './status.js';
import type { Outside, Status } from './status.js';

// What a reactive node remembers for one agent, and the effects that work on it.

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
  /** When the latest child was run. */
  since: number;
  /** The first active child runs beside a later one, in the hope that it ends at once. */
  isTrying: boolean;
  allSkipped: boolean;
}

/** A stretch of the course that guards have foretold. An effect keeps it, so it must not change once handed over. */
export interface Stretch {
  /** The instant children, whose foretold status counts as a visit. */
  readonly visited: { readonly path: string; readonly status: Status }[];
  /** The paths of the others. */
  readonly forgotten: string[];
  /** Whether every child from the first on was skipped. */
  allSkipped: boolean;
  /** An earlier child's status was only remembered, so that child must run again next frame. */
  readonly needsFrame: boolean;
}

/** Where a child that may have to run stands to the active one. */
export const enum Standing {
  /** No child is active. */
  Alone,
  /** It may be tried beside the active child. */
  Beside,
  /** The active child would have to stop first. */
  Instead,
}

/** What to do about a child whose last status does not serve. The answers below these are indexes of `STATUSES`. */
export const enum Move {
  Run = 3,
  MakeRoom,
}

/** The memory at the start of an activation. */
export const freshMemory = (): Memory => ({ visits: {}, since: 0, isTrying: false, allSkipped: true });

/** The memory of an agent that has moved to a world whose clock is `ms` ahead. */
export const shiftMemory = (memory: Memory, ms: number): Memory => ({ ...memory, since: memory.since + ms });

function forget({ visits }: Memory, paths: readonly string[]): void {
  for (const path of paths) if (visits[path]) visits[path] = undefined;
}

/** Notes what a stretch has shown, and withdraws a wish for a frame that nothing needs any more. */
export function noteStretch(outside: Outside<Memory>, stretch: Stretch): void {
  noteChildren(outside.memory, stretch);
  restUnlessNeeded(outside, stretch);
}

function noteChildren(memory: Memory, { visited, forgotten, allSkipped }: Stretch): void {
  for (const { path, status } of visited) memory.visits[path] = { status, wasInstant: true, isDue: false };
  forget(memory, forgotten);
  memory.allSkipped = allSkipped;
}

function restUnlessNeeded(outside: Outside<Memory>, { needsFrame }: Stretch): void {
  if (!needsFrame && !outside.memory.isTrying) outside.wake(undefined);
}

/** Notes a stretch, and answers with the last status of the child at its end, or else with a `Move`. */
export function approach(
  outside: Outside<Memory>,
  stretch: Stretch,
  path: string,
  standing: Standing,
): number {
  const { memory } = outside;
  noteChildren(memory, stretch);
  const visit = memory.visits[path];
  if (visit && !visit.isDue) return STATUSES.indexOf(visit.status);
  const mayTry = standing === Standing.Beside && visit?.wasInstant === true && !memory.isTrying;
  const mayRun = mayTry || standing === Standing.Alone;
  if (mayRun) {
    memory.since = outside.now;
    memory.isTrying = mayTry;
  }
  if (mayTry) outside.wake(0);
  else restUnlessNeeded(outside, stretch);
  return mayRun ? Move.Run : Move.MakeRoom;
}

/** Notes how a child has ended. */
export function noteVisit(outside: Outside<Memory>, path: string, status: Status): void {
  const { memory } = outside;
  const wasInstant = memory.isTrying || memory.since === outside.now;
  memory.visits[path] = { status, wasInstant, isDue: false };
}

/** Whether a child is on trial. */
export const isTrying = ({ memory }: Outside<Memory>): boolean => memory.isTrying;

/** Answers whether there was a trial to end. */
export function endTrial(outside: Outside<Memory>): boolean {
  if (!isTrying(outside)) return false;
  outside.wake(undefined);
  outside.memory.isTrying = false;
  return true;
}

/** Forgets how some children ended, and ends any trial. Answers whether there was one. */
export function giveUp(outside: Outside<Memory>, paths: readonly string[]): boolean {
  forget(outside.memory, paths);
  return endTrial(outside);
}

/** Makes every visit due, unless it is a trial's time that is up. Answers whether it has. */
export function beginFrame({ memory }: Outside<Memory>): boolean {
  if (memory.isTrying) return false;
  for (const visit of Object.values(memory.visits)) if (visit) visit.isDue = true;
  return true;
}
