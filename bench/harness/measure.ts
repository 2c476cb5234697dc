import type { Play } from './workload.js';

const WARM_UP_MS = 600;
/** Long enough for a sample to pay its share of garbage collection. */
const SAMPLE_MS = 40;
const MIN_SAMPLES = 9;

/** Milliseconds a frame. */
export interface Timing {
  readonly median: number;
  /** The interquartile range of the samples, as a share of the median. */
  readonly spread: number;
}

/** Plays some frames and returns the milliseconds that they took. */
export async function playFrames(play: Play, frames: number): Promise<number> {
  const start = performance.now();
  for (let i = 0; i < frames; i++) {
    const pending = play();
    if (pending) await pending;
  }
  return performance.now() - start;
}

/** Lets the JIT settle, and returns how many frames make one sample. */
export async function warmUp(play: Play): Promise<number> {
  let frames = 1;
  for (let spent = 0; spent < WARM_UP_MS;) {
    const took = await playFrames(play, frames);
    spent += took;
    if (took < SAMPLE_MS) frames = Math.ceil(frames * 1.5);
  }
  return frames;
}

/** Takes samples of so many frames for so many seconds. */
export async function time(play: Play, frames: number, seconds: number): Promise<Timing> {
  const samples: number[] = [];
  const end = performance.now() + seconds * 1000;
  while (samples.length < MIN_SAMPLES || performance.now() < end)
    samples.push((await playFrames(play, frames)) / frames);
  samples.sort((a, b) => a - b);
  const quantile = (share: number) => samples[Math.round(share * (samples.length - 1))];
  return { median: quantile(0.5), spread: (quantile(0.75) - quantile(0.25)) / quantile(0.5) };
}

/** The milliseconds that some work takes, and its result. */
export function timeOnce<T>(work: () => T): [ms: number, result: T] {
  const start = performance.now();
  const result = work();
  return [performance.now() - start, result];
}

/** The median of three times, and the last result. */
export function timeThrice<T>(work: () => T): [ms: number, result: T] {
  const times = [timeOnce(work)[0], timeOnce(work)[0]];
  const [last, result] = timeOnce(work);
  return [[...times, last].sort((a, b) => a - b)[1], result];
}

/** Live bytes, on the heap and off it (`external` includes array buffers). */
export function liveBytes(): number {
  if (!globalThis.gc) throw new Error('Weighing the heap needs node --expose-gc.');
  // Array buffers that one collection finds dead are only sure to be freed by the next.
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}
