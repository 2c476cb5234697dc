import { FAILURE, SUCCESS } from '../../../index.js';
import type { Result } from '../../../index.js';
import type { Forecast } from '../../../internal.js';
import { forecast, readinessOf, SKIPPED } from './status.js';
import type { Probe, Status } from './status.js';

/** What follows when a child has ended: the index of a later child, or the node's own status. */
export type Course = (
  index: number,
  status: Status,
  allSkipped: boolean,
  errored: boolean,
) => number | Status;

/** Goes on while children end with `goOn` or are skipped: a sequence, or a fallback. */
export function chain(goOn: Result, count: number): Course {
  return (index, status, allSkipped) => {
    if (status !== goOn && status !== SKIPPED) return status;
    if (index + 1 < count) return index + 1;
    return allSkipped ? SKIPPED : goOn;
  };
}

/** The first child chooses between the second and the third. */
export function branch(count: number): Course {
  return (index, status, _, errored) => {
    if (index > 0 || status === SKIPPED) return status;
    if (status === SUCCESS) return 1;
    return count > 2 && !errored ? 2 : FAILURE;
  };
}

/** The second child runs if the first fails, and the failure stands. */
export const rescue: Course = (index, status) => (index > 0 ? FAILURE : status === FAILURE ? 1 : status);

/** Makes a skipped child a success, for a parent that knows nothing of skipping. */
export const unskip: Course = (_, status) => (status === SKIPPED ? SUCCESS : status);

/** Follows a course to the first child whose guards do not foretell its status, to the child `until`, or to its end. */
export function lookAhead(n: Probe, course: Course, until = -1): number | Status {
  let next: number | Status = 0;
  for (let allSkipped = true; typeof next === 'number' && next !== until;) {
    const status = forecast(n, next);
    if (status === undefined) break;
    allSkipped &&= status === SKIPPED;
    next = course(next, status, allSkipped, n.errored);
  }
  return next;
}

/** The readiness of a node that follows a course. */
export function foresee(n: Probe, course: Course): Forecast {
  const next = lookAhead(n, course);
  return typeof next === 'number' || readinessOf(next);
}
