// Each agent waits for its own period of the host's time and then acts, a few times over.

/** Spawns an agent for each period (in ms), which calls `act` after each of its `rounds` waits. */
export type RealTimeAdapter = (
  periods: readonly number[],
  rounds: number,
  act: (agent: number) => void,
) => void;
