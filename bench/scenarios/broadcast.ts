// Every agent is on branch 0 while one shared alarm is on, and on branch 1 while it is off.
import type { Ledger } from '../harness/ledger.js';

/** Spawns the agents with the alarm off. Returns what sets it and plays one frame. */
export type BroadcastAdapter = (agents: number, ledger: Ledger) => (alarm: boolean) => void;
