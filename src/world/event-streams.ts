import { Observable } from 'rxjs';
import type { Subscriber } from 'rxjs';
import type { LifecycleEvent } from '../api/events.js';
import type { EventFilter } from '../api/world.js';
import { AgentFlag } from '../runtime/agent-flags.js';
import type { AgentState } from '../runtime/agent-state.js';
import type { Engine } from '../runtime/engine.js';
import { STATE_NUMBERS, STATES } from '../runtime/flags.js';
import { Listeners } from '../runtime/listeners.js';
import type { Interest } from '../runtime/listeners.js';
import { checkOptions, describe, refuse, suggestion } from '../support/checks.js';
import { EventNames } from './event-names.js';
import type { NamedEngine } from './event-names.js';

/** Subscribes to the events of one agent. */
export function agentEvents(agent: AgentState, interest: Interest) {
  return (subscriber: Subscriber<LifecycleEvent>): void => {
    if (agent.closed) return subscriber.complete();
    (agent.more.listeners ??= new Listeners()).add(subscriber, interest);
    agent.flags |= AgentFlag.Observed;
  };
}

/** The events of a whole world. */
export function worldEvents(engine: Engine, interest: Interest): Observable<LifecycleEvent> {
  return new Observable((subscriber) => {
    if (engine.scheduler.closed) return subscriber.complete();
    engine.listeners.add(subscriber, interest);
    if (engine.current) engine.current.flags |= AgentFlag.Observed;
  });
}

/** Those of them that pass a filter. */
export function filteredEvents(engine: NamedEngine, filter: EventFilter): Observable<LifecycleEvent> {
  const interest = interestOf(filter);
  return new Observable((subscriber) => {
    for (const name of interest.names ?? [])
      subscriber.add((engine.eventNames ??= new EventNames(engine)).expect(name));
    worldEvents(engine, interest).subscribe(subscriber);
  });
}

/** What a listener with a filter wants. */
function interestOf(filter: EventFilter): Interest {
  checkOptions('world.events', filter, ['node', 'state']);
  const names = [filter.node ?? []].flat();
  for (const name of names)
    if (typeof name !== 'string') refuse('world.events: node', 'a name or a path', name);
  let states = 0;
  for (const state of [filter.state ?? STATES].flat()) {
    if (!STATES.includes(state))
      throw new TypeError(`There is no state ${describe(state)}.${suggestion(state, STATES)}`);
    states |= 1 << STATE_NUMBERS[state];
  }
  if (filter.node === undefined) return { states };
  const wanted = new Set(names);
  return { states, names, accepts: ({ info }) => wanted.has(info.name) || wanted.has(info.path) };
}
