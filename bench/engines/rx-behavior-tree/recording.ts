import { record } from 'rx-behavior-tree/persistence';
import type { RecordingAdapter } from '../../scenarios/recording.js';
import type { spawnGuards } from './guard.js';

/** The whole world, with the default bound. */
export const adapter: RecordingAdapter = (guards) =>
  void record((guards as ReturnType<typeof spawnGuards>).world);
