import type { SchedulerLike } from 'rxjs';
import type { Context, Result, World } from '../index.js';

/** Work that waits for the test to finish it. */
export interface Cue {
  readonly leaf: string;
  end(result: Result | Error): void;
}

/** What scripted leaves note about one agent. */
class Backstage {
  readonly calls: string[] = [];
  /** Oldest first. */
  readonly cues = new Set<Cue>();
  /** How many turns each `inTurn` hook has had. */
  readonly turns = new Map<object, number>();
}

// A hook is not given its world, and `self` is the user's. The scheduler is the one object that a hook
// shares with its world, so it carries the notes.
const CAST = Symbol('cast');
type Carrier = SchedulerLike & { [CAST]?: Map<string, Backstage> };

/** Begins the notes on an agent, in place of those on any earlier one with its id. */
export function openBackstage(world: World, agentId: string): Backstage {
  const backstage = new Backstage();
  ((world.scheduler as Carrier)[CAST] ??= new Map()).set(agentId, backstage);
  return backstage;
}

/** The notes on a hook's agent, if a stage spawned it. */
export function backstageOf(ctx: Pick<Context<unknown>, 'scheduler' | 'agentId'>): Backstage | undefined {
  return (ctx.scheduler as Carrier)[CAST]?.get(ctx.agentId);
}
