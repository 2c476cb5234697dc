import type { Cause } from '../api/events.js';
import { Flag } from './agent-state.js';
import type { AgentState } from './agent-state.js';
import { effect } from './routes/effect.js';
import type { Place } from './tree/place.js';
import { Bit } from './word.js';

// Why a node stops, suspends or takes over. Causes are frozen, since a route hands one to many agents' listeners.

/** Numbers the causes that have been kept in a tree, so that an effect can answer with one. */
export class CauseTable {
  readonly causes: Cause[] = [];
  /** By the cause itself, and by its text for one that only equals it. */
  private readonly numbers = new Map<Cause | string, number>();

  numberOf(cause: Cause): number {
    const known = this.numbers.get(cause);
    if (known !== undefined) return known;
    const text = JSON.stringify(cause);
    if (!this.numbers.has(text))
      this.numbers.set(text, this.causes.length).set(cause, this.causes.push(cause) - 1);
    return this.numbers.get(text)!;
  }
}

/** Gives a reason for what follows, unless there is one already. */
export function blame(agent: AgentState, kind: Cause['kind'], place?: Place): void {
  if (agent.flags & Flag.Audible)
    agent.gate.cause ??= Object.freeze(place ? { kind, path: place.info.path } : { kind });
}

/** Makes the change of a node's guard the reason for what follows. */
export function blameGuard(agent: AgentState, place: Place, keys: string[]): void {
  agent.gate.cause = Object.freeze({ kind: 'guard', path: place.info.path, keys: Object.freeze(keys) });
}

/** Keeps the present cause for a node that is slow to stop or suspend. */
export function keepCause(agent: AgentState, place: Place): void {
  const { engine, causeTable } = agent.binding;
  if (engine.cause === undefined) return;
  agent.update(place, 0, Bit.HasCause);
  effect(agent, store, place, causeTable.numberOf(engine.cause));
}

/** Makes the cause that was kept for a node the present one again. */
export function recallCause(agent: AgentState, place: Place): void {
  if (!(agent.word(place) & Bit.HasCause)) return;
  const { engine, causeTable } = agent.binding;
  agent.update(place, Bit.HasCause, 0);
  engine.cause = causeTable.causes[effect(agent, take, place)];
}

function store(agent: AgentState, place: Place, number: number): void {
  (agent.more.causes ??= new Map()).set(place, agent.binding.causeTable.causes[number]);
}

function take(agent: AgentState, place: Place): number {
  const causes = agent.more.causes!;
  const number = agent.binding.causeTable.numberOf(causes.get(place)!);
  causes.delete(place);
  return number;
}
