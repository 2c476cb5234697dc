import { from, Observable, take } from 'rxjs';
import type { LifecycleEvent, Outcome } from '../api/events.js';
import { flagsIfOpen } from '../runtime/children.js';
import { isAtRest } from '../runtime/flags.js';
import { ALL_STATES } from '../runtime/listeners.js';
import { post } from '../runtime/settle.js';
import { addScript } from '../runtime/work/scripts.js';
import type { Task } from '../runtime/work/task.js';
import type { NodeDefinition } from '../tree/definition.js';
import type { LiveAgent } from './agent.js';
import { agentEvents } from './event-streams.js';
import { MountedAgent, start } from './mounted-agent.js';

/** A node as the stream of its own events. It runs as a child of the node whose hook has `parent` as its `ctx`. */
export function runChild(
  parent: Task,
  node: NodeDefinition,
  until: Observable<unknown> | undefined,
  onDone: ((outcome: Outcome) => void) | undefined,
): Observable<LifecycleEvent> {
  const { agent } = parent;
  const { engine } = agent;
  return new Observable((subscriber) => {
    const { owner } = parent;
    // The agent may have moved on to another tree since that work ended.
    const isGone = !agent.tree.has(owner) || isAtRest(flagsIfOpen(agent, owner));
    if (isGone || parent.control?.wasCancelled) return subscriber.complete();
    const child = new MountedAgent(parent as Task & { agent: LiveAgent }, node);
    const { root } = child.tree;
    const end = (outcome: Outcome = 'stopped') => {
      if (events.closed) return;
      events.unsubscribe();
      subscriber.complete();
      onDone?.(outcome);
    };
    const accepts = (compiled: object) => compiled === root && engine.current === child;
    const events = new Observable(
      agentEvents(agent.top, { states: ALL_STATES, accepts, agent: child }),
    ).subscribe((event) => {
      if (event.outcome === 'failure') parent.more.lastChild = { done: event, result: child.result };
      if (event.outcome === 'success') parent.more.hasFinishedChild = true;
      subscriber.next(event);
      if (event.state === 'done') end(event.outcome);
    });
    // A child that is stopped before it has started emits no events.
    child.onClosed = end;
    // If the parent is stopping or suspending, the parent halts the child itself, with the right mode and cause.
    const stop = () =>
      child.closed || post(child, () => parent.control?.wasCancelled || child.halt('stop', undefined));
    subscriber.add(stop);
    engine.batch(() => {
      agent.willChange();
      addScript(parent, undefined).adopt(child);
      post(child, start);
      const error = (cause: unknown) => subscriber.error(cause);
      if (until) subscriber.add(from(until).pipe(take(1)).subscribe({ next: stop, error }));
    });
  });
}
