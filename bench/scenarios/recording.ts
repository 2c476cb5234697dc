// Guards that have been playing for a while are recorded from now on.
import type { GuardAdapter } from './guard.js';

/** Begins to record the world of some guards. */
export type RecordingAdapter = (guards: ReturnType<GuardAdapter>) => void;
