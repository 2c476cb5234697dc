// The guards are saved as JSON text, restored from it, and played on.
import type { GuardAdapter, GuardSetup } from './guard.js';

/** Spawns the guards and starts their first branches. `restore` makes new ones, and calls no init. */
export type SaveAdapter = (setup: GuardSetup) => {
  save(): string;
  restore(text: string): ReturnType<GuardAdapter>;
};
