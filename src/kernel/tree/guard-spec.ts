import type { Observable } from 'rxjs';
import type { Values } from '../../api/blackboard.js';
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
  const spec = specOf(label, guard);
  if (holdFor !== 0) spec.holdFor = timeOf(label, 'holdFor', holdFor);
  if (releaseAfter !== 0) spec.releaseAfter = timeOf(label, 'releaseAfter', releaseAfter);
  if (retryAfter !== Infinity) spec.retryAfter = timeOf(label, 'retryAfter', retryAfter);
  return spec;
}

function timeOf(label: string, name: string, time: unknown): number {
  checkTime(`${label}: ${name}`, time);
  return time as number;
}

function unfiltered(source: Source, read: unknown, observe?: unknown, every = 0): GuardSpec {
  return { source, read, observe, every, holdFor: 0, releaseAfter: 0, retryAfter: Infinity } as GuardSpec;
}

function specOf(label: string, guard: unknown): { -readonly [K in keyof GuardSpec]: GuardSpec[K] } {
  if (isStream(guard)) return unfiltered(Source.Stream, undefined, () => guard);
  if (typeof guard === 'function') return unfiltered(Source.Predicate, guard);
  if (isObject(guard)) {
    if (typeof guard.observe === 'function') return unfiltered(Source.Stream, undefined, guard.observe);
    if (typeof guard.derive === 'function') return unfiltered(Source.Derive, guard.derive);
    if (typeof guard.poll === 'function') {
      checkOptions(`${label}: the guard`, guard, ['poll', 'every']);
      return unfiltered(Source.Poll, guard.poll, undefined, timeOf(label, 'every', guard.every ?? 0));
    }
  }
  return refuse(`${label}: the guard`, 'a function, an Observable, { poll } or { observe }', guard);
}
