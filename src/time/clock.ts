import { FrameList } from './frames.js';
import { Timers } from './timers.js';

/** Sums of fractional steps fall just short of the whole they add up to. */
export const ROUNDING = 1e-7;

/** A world's time, and everything that waits for it (T1, T2). */
export class Clock {
  readonly timers = new Timers();
  /** Polled guards. They are served before the work that they may stop. */
  readonly polls = new FrameList();
  readonly frames = new FrameList();
  /** Changes with each outside input and whenever time passes. T3 and R7 count within one moment. */
  moment = 1;
  /** The moment of the latest timer or frame. */
  lastTick = 0;
  /** The world time that has been seen so far. */
  time = 0;
  /** Reads the host's time, in a real-time world. */
  source: (() => number) | undefined = undefined;
  /** Whether `time` is the time of the call in progress. Reading the host's is put off until needed. */
  private isCurrent = false;

  get now(): number {
    if (this.source !== undefined && !this.isCurrent) {
      // Time stops at an overdue timer, which must still see its own due time.
      this.time = Math.max(this.time, Math.min(this.source(), this.timers.nextDue));
      this.isCurrent = true;
    }
    return this.time;
  }

  get wantsFrames(): boolean {
    return this.polls.size + this.frames.size > 0;
  }

  beginMoment(): void {
    this.moment++;
    this.isCurrent = false;
  }

  /** Fires the timers that fall due up to `target`, and then serves a frame if asked to. */
  runTo(target: number, withFrame: boolean): void {
    const { timers, polls, frames } = this;
    if (withFrame) {
      polls.admit();
      frames.admit();
    }
    while (timers.nextDue <= target + ROUNDING) {
      this.tick(timers.nextDue);
      timers.takeNext().onTimer();
    }
    this.tick(target);
    if (withFrame) {
      polls.serve(this.time);
      frames.serve(this.time);
    }
  }

  private tick(time: number): void {
    if (time > this.time) {
      this.time = time;
      this.moment++;
    }
    this.isCurrent = true;
    this.lastTick = this.moment;
  }
}
