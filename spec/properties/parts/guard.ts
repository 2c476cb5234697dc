import fc from 'fast-check';
import type * as bt from 'rx-behavior-tree';
import { map } from 'rxjs';
import { SCENARIO_ERROR, type Probe } from '../probe.js';
import type { Board, Key } from '../scenario.js';
import { fields, key, ms, oneIn, value } from './values.js';

/** A guard and its options. With nothing set it is `bb => bb.a`. */
export interface GuardSpec {
  key?: Key;
  /** Read only while `key` is truthy, so the guard's subscriptions change. */
  and?: Key;
  not?: boolean;
  /** Reads the probe's sensor in this way, in place of the blackboard. */
  sensor?: 'stream' | 'observe' | 'poll' | 'poll slowly' | 'closure' | 'closure and key';
  throwsOn?: number;
  holdFor?: number;
  releaseAfter?: number;
  retryAfter?: number;
}

/** Mostly plain reads of the blackboard. */
export const guard = fields<GuardSpec>({
  key,
  and: oneIn(4, key),
  not: oneIn(3, fc.constant(true)),
  sensor: oneIn(4, fc.constantFrom('stream', 'observe', 'poll', 'poll slowly', 'closure', 'closure and key')),
  throwsOn: oneIn(15, value),
  holdFor: oneIn(8, ms),
  releaseAfter: oneIn(8, ms),
  retryAfter: oneIn(8, ms),
});

function read({ key = 'a', and }: GuardSpec, bb: Readonly<Record<Key, number>>): number {
  return and ? bb[key] && bb[and] : bb[key];
}

/** Whether the guard holds, or undefined if the blackboard alone does not tell. */
export function holds(spec: GuardSpec, bb: Record<Key, number>): boolean | undefined {
  const { sensor, throwsOn, holdFor, releaseAfter } = spec;
  if ([sensor, throwsOn, holdFor, releaseAfter].some((set) => set !== undefined)) return undefined;
  return Boolean(read(spec, bb)) !== Boolean(spec.not);
}

/** The guard that a description stands for. */
export function buildGuard(spec: GuardSpec, node: string, probe: Probe): bt.Guard<Board, unknown> {
  const judge = (reading: number) => {
    probe.guardRead(node);
    // The same message each time: a new one would be a change, and how often a guard is read may vary.
    if (reading === spec.throwsOn) throw new Error(`${SCENARIO_ERROR} in a guard`);
    return spec.not ? !reading : reading;
  };
  const stream = probe.counted({ node, use: 'guard' }, probe.sensor.pipe(map(judge)));
  const poll = () => judge(probe.sensor.value);
  switch (spec.sensor) {
    case 'stream':
      return stream;
    case 'observe':
      return { observe: () => stream };
    case 'poll':
      return { poll };
    case 'poll slowly':
      return { poll, every: 25 };
    case 'closure':
      return poll;
    case 'closure and key':
      return (bb) => judge(read(spec, bb) && probe.sensor.value);
    case undefined:
      return (bb) => judge(read(spec, bb));
  }
}

/** The options of a guarded node. */
export function guardOptions(spec: GuardSpec, name: string): bt.GuardOptions {
  const { holdFor, releaseAfter, retryAfter } = spec;
  return { name, holdFor, releaseAfter, retryAfter };
}
