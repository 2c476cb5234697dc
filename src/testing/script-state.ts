import type { SchedulerLike } from 'rxjs';
import type { Context, Result, World } from '../index.js';

/** Work that waits for the test to finish it. */
export interface Cue {
  readonly leaf: string;
  end(result: Result | Error): void;
}

/** What scripted leaves note about one agent. */
class ScriptState {
  readonly calls: string[] = [];
  /** Oldest first. */
  readonly cues = new Set<Cue>();
  /** How many turns each `inTurn` hook has had. */
  readonly turns = new Map<object, number>();
}

// A hook is not given its world, and `self` is the user's. But its scheduler leads to the world's, so
// that carries the notes.
const STATES = Symbol('script states');
type Carrier = SchedulerLike & { [STATES]?: Map<string, ScriptState> };

/** Begins the notes on an agent, in place of those on any earlier one with its id. */
export function openScriptState(world: World, agentId: string): ScriptState {
  const state = new ScriptState();
  ((world.scheduler as Carrier)[STATES] ??= new Map()).set(agentId, state);
  return state;
}

/** The notes on a hook's agent, if a stage spawned it. */
export function scriptStateOf(ctx: Pick<Context<unknown>, 'scheduler' | 'agentId'>): ScriptState | undefined {
  return (ctx.scheduler as Carrier & { world: Carrier }).world[STATES]?.get(ctx.agentId);
}
