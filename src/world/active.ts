import { Observable, Subscriber } from 'rxjs';
import type { NodeInfo } from '../api/events.js';
import type { AgentState } from '../runtime/agent-state.js';
import { openNodes } from '../runtime/children.js';
import { isAtRest, NodeState, stateOf } from '../runtime/flags.js';
import { ALL_STATES } from '../runtime/listeners.js';
import { scriptsOf } from '../runtime/work/script.js';
import { agentEvents } from './event-streams.js';

/** The nodes that have begun, and are neither suspended nor done, in the order of the tree. */
export function activeNodes(agent: AgentState, list: NodeInfo[] = []): NodeInfo[] {
  for (const node of openNodes(agent)) {
    const flags = agent.flagsOf(node);
    if (isAtRest(flags) || stateOf(flags) === NodeState.Suspended) continue;
    list.push(node.info);
    for (const { mount } of scriptsOf(agent, node))
      if (mount) activeNodes(mount as object as AgentState, list);
  }
  return list;
}

/** Calls back when a reload or a rollback is replacing an agent's state. Returns a function that ends that. */
export function onMoved(agent: AgentState, callback: () => void): () => void {
  const callbacks = (agent.more.onMoved ??= new Set()).add(callback);
  return () => void callbacks.delete(callback);
}

/** The active nodes now, and whenever the world has settled with another. */
export function activeStream(agent: AgentState): Observable<readonly NodeInfo[]> {
  return new Observable((subscriber) => {
    let last: NodeInfo[] | undefined;
    let isDue = false;
    const look = () => {
      isDue = false;
      const list = activeNodes(agent);
      if (last?.length !== list.length || list.some((node, at) => node !== last![at]))
        subscriber.next((last = list));
    };
    const lookLater = () => {
      if (isDue) return;
      isDue = true;
      agent.engine.whenSettled(look);
    };
    const listener = new Subscriber();
    listener.next = lookLater;
    listener.complete = () => (look(), subscriber.complete());
    subscriber.add(listener);
    agentEvents(agent, { states: ALL_STATES })(listener);
    // A reload and a rollback change the list with no event.
    subscriber.add(onMoved(agent, lookLater));
    look();
  });
}
