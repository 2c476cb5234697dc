// Every agent wants the one unit that there is, and idles until its turn. A holder keeps it for one frame.
import type { Ledger } from '../harness/ledger.js';

/**
 * Spawns the agents, which call `ledger.start(agent, 0)` on getting the unit, and `ledger.tick()` on starting any
 * branch. Returns what plays one frame, which has one hand-over.
 */
export type ClaimsAdapter = (agents: number, ledger: Ledger) => () => void;
