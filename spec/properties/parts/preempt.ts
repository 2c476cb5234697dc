import fc from 'fast-check';
import type * as bt from 'rx-behavior-tree';
import type { Board } from '../scenario.js';

/** A fixed rule, or one that goes by a key: `'suspend if b'` stops while `b` is falsy. */
export type PreemptSpec = bt.Preempt | 'suspend if b' | 'abort if c';

/** Seldom an abort, since the rules on clean-up cannot be checked below one. */
export const preempt = fc.oneof<fc.WeightedArbitrary<PreemptSpec>[]>(
  { weight: 8, arbitrary: fc.constantFrom('stop', 'suspend') },
  { weight: 3, arbitrary: fc.constantFrom('suspend if b', 'abort', 'abort if c') },
);

/** The rule that a description stands for. */
export function buildPreempt(spec: PreemptSpec = 'stop'): bt.PreemptRule<Board> {
  if (spec === 'suspend if b') return (_out, _in, bb) => (bb.b ? 'suspend' : 'stop');
  return spec === 'abort if c' ? (_out, _in, bb) => (bb.c ? 'abort' : 'suspend') : spec;
}

/** Whether a node with these options may abort a child. */
export const mayAbort = ({ preempt }: { preempt?: PreemptSpec }): boolean =>
  Boolean(preempt?.startsWith('abort'));
