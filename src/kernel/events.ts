import { Observable } from 'rxjs';
import type { Subscriber } from 'rxjs';
import type { Cause, LifecycleEvent } from '../api/events.js';
import type { EventFilter } from '../api/world.js';
import { checkOptions, describe, refuse, suggestion } from '../support/checks.js';
import { Flag } from './agent-state.js';
import type { AgentState } from './agent-state.js';
import type { Binding } from './binding.js';
import type { Engine } from './engine.js';
import type { Place } from './tree/place.js';
import { outcomeOf, Stage, STATES } from './word.js';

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

/** Tells the listeners that a node has entered a stage. */
export function emit(agent: AgentState, place: Place, stage: Stage): void {
  if (agent.flags & Flag.Audible) announce(agent, place, stage);
}

function announce(agent: AgentState, place: Place, stage: Stage): void {
  const engine = agent.gate;
  const bit = 1 << stage;
  if (!(agent.flags & Flag.Heard) && !engine.tap && !(interestOf(agent.binding)[place.index]! & bit)) return;
  engine.flush();
  engine.tap?.event(agent, place, stage);
  const { audience } = engine;
  const own = agent.extras?.listeners;
  tell(audience, agent, place, stage, own && tell(own, agent, place, stage, undefined));
  engine.flush();
}

/** Makes the event only if a listener wants it, and returns it for the next. */
function tell(
  listeners: readonly Listener[],
  agent: AgentState,
  place: Place,
  stage: Stage,
  event: LifecycleEvent | undefined,
) {
  for (let index = 0; index < listeners.length; index++) {
    const { subscriber, wants } = listeners[index]!;
    if (wants(place) & (1 << stage)) subscriber.next((event ??= eventOf(agent, place, stage)));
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

function eventOf(agent: AgentState, place: Place, stage: Stage): LifecycleEvent {
  const { clock, cause } = agent.gate;
  const event: { -readonly [K in keyof LifecycleEvent]: LifecycleEvent[K] } = {
    agentId: agent.id,
    node: place.info,
    state: STATES[stage]!,
    time: clock.now,
  };
  if (stage === Stage.Done) {
    event.outcome = outcomeOf(agent.word(place));
    if (agent.extras?.errors?.has(place)) event.error = agent.extras.errors.get(place);
  }
  if (cause !== undefined && stage !== Stage.Running) event.cause = cause;
  return event;
}

/** Gives a reason for what follows, unless there is one already. */
export function blame(agent: AgentState, kind: Cause['kind'], place?: Place): void {
  if (agent.flags & Flag.Audible) agent.gate.cause ??= place ? { kind, path: place.info.path } : { kind };
}

/** Keeps the present cause for a node that is slow to stop or suspend. */
export function keepCause(agent: AgentState, place: Place): void {
  const { cause } = agent.gate;
  if (cause !== undefined) (agent.more.causes ??= new Map()).set(place, cause);
}

/** Makes the cause that was kept for a node the present one again. */
export function recallCause(agent: AgentState, place: Place): void {
  const causes = agent.extras?.causes;
  if (causes === undefined || !causes.has(place)) return;
  agent.gate.cause = causes.get(place);
  causes.delete(place);
}
