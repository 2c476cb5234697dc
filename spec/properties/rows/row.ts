import fc from 'fast-check';
import type * as bt from 'rx-behavior-tree';
import { duration, type DurationSpec } from '../parts/duration.js';
import { fields } from '../parts/values.js';
import type { Probe } from '../probe.js';
import type { Board } from '../scenario.js';

/** What a row builds its node from, besides its options. */
export interface Materials {
  name: string;
  probe: Probe;
  children: bt.Node<Board>[];
  /** The first child. */
  child: bt.Node<Board>;
  /** The children, by role. */
  roles: Record<string, bt.Node<Board>>;
}

/** How to generate and build one kind of node, and what the invariants allow it. */
export interface Kind<Options = object> {
  /** How often it is picked, against the other leaves or the other parents. */
  weight: number;
  /** A list of roles gives at most one child for each. */
  children: 'none' | 'one' | 'many' | readonly string[];
  options: fc.Arbitrary<Options>;
  build(options: Options, materials: Materials): bt.Node<Board>;
  /** Several of its children may be busy at once. */
  concurrent?: boolean;
  /** It may be running while no child is busy. */
  sleeps?: boolean;
  /** It may be running with no child busy, but only until the next frame. */
  yields?: boolean;
  /** It runs whole subtrees as its init, stop, suspend and resume work. */
  phased?: boolean;
  /** Its child goes on while it stops or suspends, until the deadline. */
  shields?: boolean;
}

/** Lets a row type its own options. */
export const row = <Options extends object>(kind: Kind<Options>): Kind => kind;
/** For a node that takes none. */
export const noOptions = fc.constant({});
/** For a node that takes a duration. */
export const timed = fields<{ ms: DurationSpec }>({ ms: duration });
/** A small number of rounds or children. */
export const count = fc.constantFrom(1, 2, 3);
/** Present about three times in four. */
export const usually = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 4 });
