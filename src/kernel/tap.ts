import type { Evaluation } from '../api/world.js';
import type { WriteTap } from '../blackboard/store.js';
import type { AgentState } from './agent-state.js';
import type { Alarm } from './alarms.js';
import type { Place, Site } from './tree/place.js';
import type { Ending, Stage } from './word.js';
import type { Task } from './work/task.js';

/** What an agent can be told to do. */
export type Command = 'start' | 'stop' | 'suspend' | 'resume' | 'destroy';

/** How a piece of work came out. `Ending.None`: it goes on. */
export interface WorkResult {
  readonly ending: Ending;
  /** Present if it threw or rejected. */
  readonly thrown?: { readonly error: unknown };
}

/** Something from outside the tree that reaches one agent, other than a write. */
export type Input =
  | Command
  | 'spawn'
  | 'share'
  /** User code has drawn from the agent's random stream. */
  | 'random'
  /** A periodic agent's turn has come. */
  | 'turn'
  | { readonly evaluation: Evaluation }
  | ({ readonly task: Task } & WorkResult);

/**
 * Sees all that passes a world's gate. A recorder notes it; a replay stands in for the outside world, and so
 * does not make the calls that it is handed.
 */
export interface Tap extends WriteTap {
  /** The engine then serves no agent unasked, and subscribes to nothing. */
  readonly isReplay: boolean;
  input(agent: AgentState, input: Input): void;
  /** An agent is about to be served: for an alarm, for a task's frame, or for whatever it has waiting. */
  visit(agent: AgentState, by?: Alarm | Task): void;
  event(agent: AgentState, place: Place, stage: Stage): void;
  work(task: Task, call: () => WorkResult): WorkResult;
  guard(agent: AgentState, site: Site, call: () => unknown): unknown;
  duration(agent: AgentState, call: () => number): number;
  /** Observers may have run. */
  flushed(): void;
  /** The outermost call is about to return. */
  settled(): void;
  /** An agent has moved to another tree. */
  reshaped(agent: AgentState): void;
}
