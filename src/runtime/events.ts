import type { Cause, LifecycleEvent } from '../api/events.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import { AgentFlag } from './agent-flags.js';
import type { AgentState } from './agent-state.js';
import type { NodeError } from './extras.js';
import { messageOfFailure } from './errors.js';
import { Flag, isLeaving, NodeState, outcomeOf, stateNameOf, stateOf } from './flags.js';
import { wants } from './listeners.js';
import type { Listener, Listeners } from './listeners.js';

/** Whether anybody may want an agent's events. */
export function isObserved(agent: AgentState): boolean {
  const { engine } = agent;
  return (
    engine.listeners.size > 0 ||
    engine.interceptor !== undefined ||
    engine.tracer !== undefined ||
    hasListeners(agent)
  );
}

/** Tells the listeners that a node has entered the state in its flags. */
export function emit(agent: AgentState, node: CompiledNode, cause: Cause | undefined): void {
  if (agent.flags & AgentFlag.Observed) announce(agent, node, cause);
}

function announce(agent: AgentState, node: CompiledNode, cause: Cause | undefined): void {
  const { tracer, interceptor, listeners } = agent.engine;
  const flags = agent.flagsOf(node);
  if (tracer !== undefined) {
    const isWithParent = node.parent !== undefined && isLeaving(agent.flagsOf(node.parent));
    tracer.event(agent, node, transitionOf(flags), cause, isWithParent);
  }
  if (
    interceptor !== undefined ||
    hasListeners(agent) ||
    isWanted(listeners, agent, node, 1 << stateOf(flags))
  )
    deliver(agent, node, flags, cause);
}

function deliver(agent: AgentState, node: CompiledNode, flags: number, cause: Cause | undefined): void {
  const { engine } = agent;
  engine.flush();
  const error = stateOf(flags) === NodeState.Done ? errorOf(agent, node) : undefined;
  engine.interceptor?.event(agent, node, transitionOf(flags), cause, error);
  if (engine.listeners.size > 0 || hasListeners(agent))
    tellAll(agent, node, 1 << stateOf(flags), eventOf(agent, node, cause));
  engine.flush();
}

const TRANSITIONS = Array.from({ length: (Flag.State | Flag.Outcome) + 1 }, (_, flags) =>
  stateOf(flags) === NodeState.Done ? outcomeOf(flags) : stateNameOf(flags),
);

const transitionOf = (flags: number) => TRANSITIONS[flags & (Flag.State | Flag.Outcome)]!;

const hasListeners = ({ top }: AgentState): boolean => (top.extras?.listeners?.size ?? 0) > 0;

/** Gives an event to those who want it. `state` is its state as a bit. */
export function tellAll(agent: AgentState, node: CompiledNode, state: number, event: LifecycleEvent): void {
  const others = agent.engine.listeners.candidatesFor(agent, node);
  const count = others.length;
  const own = agent.top.extras?.listeners?.candidatesFor(agent, node);
  if (own !== undefined) tell(own, own.length, node, state, event);
  tell(others, count, node, state, event);
}

function isWanted(listeners: Listeners, agent: AgentState, node: CompiledNode, state: number): boolean {
  if (!(listeners.states & state)) return false;
  for (const listener of listeners.candidatesFor(agent, node)) if (wants(listener, node, state)) return true;
  return false;
}

/** Listeners that subscribe during delivery come after `count`, and do not get this event. */
function tell(
  listeners: readonly Listener[],
  count: number,
  node: CompiledNode,
  state: number,
  event: LifecycleEvent,
) {
  for (let index = 0; index < count; index++) {
    const listener = listeners[index]!;
    if (wants(listener, node, state)) listener.subscriber.next(event);
  }
}

function eventOf(agent: AgentState, compiled: CompiledNode, cause: Cause | undefined): LifecycleEvent {
  const flags = agent.flagsOf(compiled);
  const agentId = agent.id;
  const node = compiled.info;
  const state = stateNameOf(flags);
  const time = agent.engine.clock.now;
  // Each shape is a literal, since adding a property afterwards costs more than all the rest.
  if (stateOf(flags) !== NodeState.Done)
    return cause ? { agentId, node, state, time, cause } : { agentId, node, state, time };
  const outcome = outcomeOf(flags);
  const event = cause
    ? { agentId, node, state, time, outcome, cause }
    : { agentId, node, state, time, outcome };
  return agent.extras === undefined ? event : addErrors(agent, compiled, event);
}

function addErrors(agent: AgentState, node: CompiledNode, event: LifecycleEvent): LifecycleEvent {
  const kept = errorOf(agent, node);
  const cleanUp = agent.more.cleanUps?.get(node);
  const message = messageOfFailure(agent, node);
  if (message !== undefined) event = { ...event, message };
  if (kept) event = { ...event, error: kept.error };
  return cleanUp ? { ...event, cleanUp } : event;
}

/** The error that a node's `done` event tells of: its own, or any that has failed the root. */
function errorOf(agent: AgentState, node: CompiledNode): NodeError | undefined {
  const kept = agent.extras?.errors?.get(node);
  if (kept === undefined || kept.isOwn) return kept;
  return node.parent === undefined && outcomeOf(agent.flagsOf(node)) === 'failure' ? kept : undefined;
}
