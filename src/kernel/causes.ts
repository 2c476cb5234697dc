import type { Cause } from '../api/events.js';
import { Flag } from './agent-state.js';
import type { AgentState } from './agent-state.js';
import { effect, leaveRoute } from './routes/effect.js';
import type { Place } from './tree/place.js';
import { Bit } from './word.js';

// Why a node stops, suspends or takes over. Causes are frozen, since a route hands one to many agents' listeners.

/** Numbers the causes that a tree's routes keep, so that an effect can answer with one. It grows only as they do. */
export class CauseTable {
  readonly causes: Cause[] = [];
  readonly numbers = new Map<Cause, number>();
  private readonly byText = new Map<string, Cause>();

  /** The numbered cause that equals this one. */
  intern(cause: Cause): Cause {
    const text = JSON.stringify(cause);
    if (!this.byText.has(text)) {
      this.byText.set(text, cause);
      this.numbers.set(cause, this.causes.push(cause));
    }
    return this.byText.get(text)!;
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
  effect(agent, store, engine.scout ? causeTable.intern(engine.cause) : engine.cause, place.index);
}

/** Makes the cause that was kept for a node the present one again. */
export function recallCause(agent: AgentState, place: Place): void {
  if (!(agent.word(place) & Bit.HasCause)) return;
  const { engine, causeTable } = agent.binding;
  agent.update(place, Bit.HasCause, 0);
  const number = effect(agent, numberOfKept, place);
  if (number === 0) leaveRoute(agent);
  engine.cause = number === 0 ? agent.more.causes!.get(place) : causeTable.causes[number - 1];
  effect(agent, drop, place);
}

function store(agent: AgentState, cause: Cause, index: number): void {
  (agent.more.causes ??= new Map()).set(agent.binding.layout.places[index], cause);
}

/** Counted from 1. */
function numberOfKept(agent: AgentState, place: Place): number {
  return agent.binding.causeTable.numbers.get(agent.more.causes!.get(place)!) ?? 0;
}

function drop(agent: AgentState, place: Place): void {
  agent.more.causes!.delete(place);
}
