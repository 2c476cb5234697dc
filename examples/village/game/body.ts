import { between, distance, type Point } from './map.js';

/** What a body is seen to do. */
export type Pose =
  'stand' | 'walk' | 'run' | 'look' | 'shout' | 'sit down' | 'drink' | 'stand up' | 'pay' | 'bake' | 'sell';

/** Map units a millisecond. */
export const SPEED = { walk: 0.042, run: 0.105 };

/** A way of getting somewhere. */
export type Gait = keyof typeof SPEED;

/** A figure on the map. A walk is a start, a goal and a time, so nobody has to move it frame by frame. */
export class Body {
  pose: Pose = 'stand';
  facing: 1 | -1 = 1;
  private from: Point;
  private since = 0;
  private duration = 0;

  constructor(public goal: Point) {
    this.from = goal;
  }

  /** How far the present pose or walk has come, from 0 to 1. */
  progress(now: number): number {
    return this.duration > 0 ? Math.min((now - this.since) / this.duration, 1) : 1;
  }

  at(now: number): Point {
    return between(this.from, this.goal, this.progress(now));
  }

  /** Sets off, and returns how long the way will take. */
  go(goal: Point, gait: Gait, now: number): number {
    // A goal may come from a key that was edited in the inspector.
    if (!Number.isFinite(goal.x + goal.y)) throw new Error('A place needs the numbers x and y.');
    this.strike(gait, now, distance(this.at(now), goal) / SPEED[gait]);
    this.goal = goal;
    if (goal.x !== this.from.x) this.facing = goal.x > this.from.x ? 1 : -1;
    return this.duration;
  }

  /** Halts on the spot, and takes up a pose. */
  strike(pose: Pose, now: number, duration = 0): void {
    this.from = this.goal = this.at(now);
    this.pose = pose;
    this.since = now;
    this.duration = duration;
  }
}
