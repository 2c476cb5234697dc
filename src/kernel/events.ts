import { Observable } from 'rxjs';
import type { Subscriber } from 'rxjs';
import type { Cause, LifecycleEvent } from '../api/events.js';
import type { EventFilter } from '../api/world.js';
import { checkOptions, describe, refuse, suggestion } from '../support/checks.js';
import { Flag } from './agent-state.js';
import type { AgentState } from './agent-state.js';
import type { Binding } from './binding.js';
import type { Engine } from './engine.js';
import { effect } from './routes/effect.js';
import { show, SHOWN_BITS, shownIn } from './shown.js';
import type { Place } from './tree/place.js';
import { outcomeOf, Stage, stageOf, STATES } from './word.js';

/** Every stage, as bits. */
export const ALL_STAGES = 0xff;

/** A subscriber to lifecycle events. */
export interface Listener {
  readonly subscriber: Subscriber<LifecycleEvent>;
  /** The stages that it wants of a node, as bits. */
  wants(place: Place): number;
}

/** The events of one agent. */
export function agentEvents(agent: AgentState, wants: Listener['wants']) {
  return (subscriber: Subscriber<LifecycleEvent>): void => {
    if (agent.closed) return subscriber.complete();
    const listener = { subscriber, wants };
    const { more } = agent;
    more.listeners = [...(more.listeners ?? []), listener];
    agent.flags |= Flag.Heard | Flag.Audible;
    subscriber.add(() => {
      more.listeners = more.listeners!.filter((other) => other !== listener);
      if (more.listeners.length === 0) agent.flags &= ~Flag.Heard;
    });
  };
}

/** The events of a whole world. */
export function worldEvents(engine: Engine, wants: Listener['wants']): Observable<LifecycleEvent> {
  return new Observable((subscriber) => {
    if (engine.scheduler.closed) return subscriber.complete();
    const listener = { subscriber, wants };
    engine.audience = [...engine.audience, listener];
    if (engine.current) engine.current.flags |= Flag.Audible;
    return () => (engine.audience = engine.audience.filter((other) => other !== listener));
  });
}

/** What a listener with a filter wants. */
export function wantsOf(filter: EventFilter): Listener['wants'] {
  checkOptions('world.events', filter, ['node', 'state']);
  const names = [filter.node ?? []].flat();
  for (const name of names)
    if (typeof name !== 'string') refuse('world.events: node', 'a name or a path', name);
  let stages = 0;
  for (const state of [filter.state ?? STATES].flat()) {
    if (!STATES.includes(state))
      throw new TypeError(`There is no state ${describe(state)}.${suggestion(state, STATES)}`);
    stages |= 1 << STATES.indexOf(state);
  }
  if (filter.node === undefined) return () => stages;
  return ({ info }) => (names.includes(info.name) || names.includes(info.path) ? stages : 0);
}

/** Whether anybody may want an agent's events. While nobody does, no event or cause is made. */
export function isHeard(agent: AgentState): boolean {
  return (agent.flags & Flag.Heard) !== 0 || agent.gate.audience.length > 0 || agent.gate.tap !== undefined;
}

/** Shows that a node has entered the stage in its word, and tells the listeners. */
export function emit(agent: AgentState, place: Place): void {
  const state = shownIn(agent.word(place));
  show(agent, place, state);
  if (agent.flags & Flag.Audible)
    effect(agent, announce, agent.gate.cause, (place.index << SHOWN_BITS) | state);
}

function announce(agent: AgentState, cause: Cause | undefined, placeAndState: number): void {
  const { binding } = agent;
  const { engine } = binding;
  const index = placeAndState >> SHOWN_BITS;
  const stage = stageOf(placeAndState);
  if (!(agent.flags & Flag.Heard) && !engine.tap && !(interestOf(binding)[index]! & (1 << stage))) return;
  const place = binding.layout.places[index]!;
  engine.flush();
  engine.tap?.event(agent, place, stage);
  const { audience } = engine;
  const own = agent.extras?.listeners;
  const event = own && tell(own, agent, place, placeAndState, cause, undefined);
  tell(audience, agent, place, placeAndState, cause, event);
  engine.flush();
}

/** Makes the event only if a listener wants it, and returns it for the next. */
function tell(
  listeners: readonly Listener[],
  agent: AgentState,
  place: Place,
  state: number,
  cause: Cause | undefined,
  event: LifecycleEvent | undefined,
) {
  for (let index = 0; index < listeners.length; index++) {
    const { subscriber, wants } = listeners[index]!;
    if (wants(place) & (1 << stageOf(state)))
      subscriber.next((event ??= eventOf(agent, place, state, cause)));
  }
  return event;
}

function interestOf(binding: Binding): Uint8Array {
  const { audience } = binding.engine;
  if (binding.audience !== audience) {
    binding.audience = audience;
    const wanted = (place: Place) => audience.reduce((stages, listener) => stages | listener.wants(place), 0);
    binding.interest = Uint8Array.from(binding.layout.places, wanted);
  }
  return binding.interest!;
}

function eventOf(agent: AgentState, place: Place, shown: number, cause: Cause | undefined): LifecycleEvent {
  const agentId = agent.id;
  const node = place.info;
  const stage = stageOf(shown);
  const state = STATES[stage]!;
  const time = agent.gate.clock.now;
  // Each shape is a literal, since adding a property afterwards costs more than all the rest.
  if (stage !== Stage.Done)
    return cause && stage !== Stage.Running
      ? { agentId, node, state, time, cause }
      : { agentId, node, state, time };
  const outcome = outcomeOf(shown);
  const errors = agent.extras?.errors;
  if (errors?.has(place))
    return { agentId, node, state, time, outcome, error: errors.get(place), ...(cause && { cause }) };
  return cause ? { agentId, node, state, time, outcome, cause } : { agentId, node, state, time, outcome };
}
