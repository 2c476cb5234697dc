import type { Observable } from 'rxjs';
import type { Values } from '../../blackboard/types.js';
import { checkOptions, checkTime, refuse } from '../../support/checks.js';
import { isStream } from '../../support/streams.js';

/** Where a guard's value comes from. */
export const enum Source {
  /** A function of keys; polled if it reads none. */
  Predicate,
  Poll,
  Stream,
  Derive,
}

/** A guard in the one form that the kernel works with. */
export interface GuardSpec {
  readonly source: Source;
  /** For all but streams. The second argument is `self` for a poll, and the probe for a derived guard. */
  readonly read: (bb: Values, extra?: unknown) => unknown;
  readonly observe?: (self: unknown) => Observable<unknown>;
  /** 0 polls each frame. */
  readonly every: number;
  readonly holdFor: number;
  readonly releaseAfter: number;
  readonly retryAfter: number;
}

const isObject = (value: unknown): value is Values => typeof value === 'object' && value !== null;

/** Checks a guard as a user wrote it. `label` names its node. */
export function toGuardSpec(label: string, given: unknown): GuardSpec {
  const {
    guard,
    holdFor = 0,
    releaseAfter = 0,
    retryAfter = Infinity,
  } = isObject(given) && 'guard' in given ? given : ({ guard: given } as Values);
  const times = {
    every: isObject(guard) && 'poll' in guard ? (guard.every ?? 0) : 0,
    holdFor,
    releaseAfter,
    retryAfter,
  };
  for (const [name, time] of Object.entries(times)) checkTime(`${label}: ${name}`, time);
  return { ...times, ...sourceOf(label, guard) } as GuardSpec;
}

function sourceOf(label: string, guard: unknown): object {
  if (isStream(guard)) return { source: Source.Stream, observe: () => guard };
  if (typeof guard === 'function') return { source: Source.Predicate, read: guard };
  if (isObject(guard)) {
    if (typeof guard.observe === 'function') return { source: Source.Stream, observe: guard.observe };
    if (typeof guard.derive === 'function') return { source: Source.Derive, read: guard.derive };
    if (typeof guard.poll === 'function') {
      checkOptions(`${label}: the guard`, guard, ['poll', 'every']);
      return { source: Source.Poll, read: guard.poll };
    }
  }
  return refuse(`${label}: the guard`, 'a function, an Observable, { poll } or { observe }', guard);
}
