import type * as bt from 'rx-behavior-tree';
import type { Guard } from '../game/guard.js';
import type { Point, Post } from '../game/map.js';

/** A noise, as loud as it was where the guard stood: from 0 to 1. */
export interface Noise extends Point {
  readonly loudness: number;
}

/** A guard's blackboard. */
export const defaults = {
  /** Where the player was seen. It lives on a board that all guards share. */
  alarm: null as Point | null,
  /** Noises queue here, are weighed one by one in `heard`, and become a `clue` if they matter. */
  noises: [] as Noise[],
  heard: null as Noise | null,
  clue: null as Noise | null,
  thirsty: false,
  route: [] as Post[],
  post: 'pub' as Post,
};

/** The keys of a guard's blackboard. */
export type Keys = typeof defaults;

/** Any part of a guard's tree. */
export type GuardNode = bt.Node<Keys, Guard>;
