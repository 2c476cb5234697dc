// Short-lived agents, each with a sensor, timers and shared boards, in a world that outlives them all.
import type { Ledger } from '../harness/ledger.js';

/**
 * Returns what plays one generation: it spawns `agents` agents on branch 1, moves them to branch 0 through
 * their sensors, and destroys them.
 */
export type LeakAdapter = (agents: number, ledger: Ledger) => () => void;
