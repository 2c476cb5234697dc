import { Flag } from './agent-state.js';
import type { AgentState, Meter } from './agent-state.js';
import type { Engine } from './engine.js';

/** Holds world time still, from the present instant on. Writes and commands still take effect. */
export function pauseTime(engine: Engine): void {
  engine.batch(() => {
    // Reading it brings a real-time clock up to date.
    engine.clock.time = engine.clock.now;
    engine.clock.isPaused = true;
  });
}

/** Lets world time go on from where it stood. */
export function resumeTime(engine: Engine): void {
  if (!engine.clock.isPaused) return;
  engine.batch(() => {
    engine.clock.isPaused = false;
    engine.realTime?.rejoin();
  });
}

/** Moves a paused world on by one frame of `dt`, or less if it is paused again on the way. */
export function stepTime(engine: Engine, dt: number): void {
  const { clock } = engine;
  const { source } = clock;
  engine.batch(() => {
    clock.source = undefined;
    clock.isPaused = false;
    clock.runTo(clock.time + dt, true);
    clock.isPaused = true;
    clock.source = source;
  });
}

/** Has the time that an agent's hooks and guards take reported to `meter`, or no longer. */
export function setMeter(agent: AgentState, meter: Meter | undefined): void {
  agent.more.meter = meter;
  agent.flags = meter ? agent.flags | Flag.Metered : agent.flags & ~Flag.Metered;
}
