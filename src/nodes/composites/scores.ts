import type { Observable } from 'rxjs';
import type { Probe, Readings } from '../../api/contract.js';
import type { Guard } from '../../api/nodes.js';
import { checkNode } from '../../kernel/tree/description.js';
import { checkObject, checkOptions, refuse } from '../../support/checks.js';

/** A guard of any form whose value is a `T`. */
export type Reading<B, S, T> =
  | ((bb: Readonly<B>) => T)
  | Observable<T>
  | { poll: (bb: Readonly<B>, self: S) => T; every?: number }
  | { observe: (self: S) => Observable<T> };

/** A fixed number, or one that is followed like a guard. Anything but a number above 0 rules its branch out. */
export type Score<B, S = unknown> = number | Reading<B, S, number>;

/** Checks a list of `{ [field], node }`. Returns the children and guards of their parent, and how to read a score. */
export function scoredBranches(label: string, field: string, branches: readonly unknown[]) {
  if (!Array.isArray(branches)) refuse(`${label}: the branches`, `an array of { ${field}, node }`, branches);
  const guards: Guard<unknown, unknown>[] = [];
  /** For each branch, its fixed score, or below zero which guard gives it. */
  const sources: number[] = [];
  const children = Array.from(branches, (branch: unknown, index) => {
    const subject = `${label}: branch ${index}`;
    checkObject(subject, branch);
    if (!(field in branch)) refuse(subject, `{ ${field}, node }`, branch);
    checkOptions(subject, branch, [field, 'node']);
    const { [field]: score, node } = branch as Record<string, unknown>;
    if (typeof score === 'number' && score >= 0) sources.push(score);
    else if (typeof score === 'function' || (typeof score === 'object' && score !== null)) {
      sources.push(-guards.push(score as Guard<unknown, unknown>));
    } else refuse(`${subject}: ${field}`, 'a number, 0 or more, or a guard that gives a number', score);
    return checkNode(`${subject}: node`, node);
  });
  /** The score of a branch that is being watched, or 0 if that rules it out. */
  const scoreOf = (outside: Readings, index: number): number => {
    const source = sources[index]!;
    const score = source >= 0 ? source : Number(outside.reading(-source - 1));
    return score > 0 ? score : 0;
  };
  /** Watches a branch's score. False if that is plainly nothing. */
  const watchScore = (n: Probe, index: number): boolean =>
    sources[index]! >= 0 ? sources[index]! > 0 : n.test(-sources[index]! - 1);
  /** Watches a branch's score, and tells whether it is above 0. */
  const isWanted = (n: Probe, index: number): boolean =>
    watchScore(n, index) && (sources[index]! > 0 || n.effect((outside) => scoreOf(outside, index) > 0));
  return { children, guards, scoreOf, watchScore, isWanted };
}
