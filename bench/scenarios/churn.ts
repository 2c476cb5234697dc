// Guards come and go. Each starts its branch when it is spawned, and stops it when it is destroyed.
import type { GuardSetup } from './guard.js';

/** Spawns nobody until asked. `Agent` is whatever the engine knows a guard by. */
export type ChurnAdapter<Agent = unknown> = (setup: GuardSetup) => {
  spawn(id: number): Agent;
  destroy(agent: Agent): void;
  endFrame(): void;
};
