import type { Subscriber } from 'rxjs';
import type { LifecycleEvent } from '../api/events.js';
import type { CompiledNode } from '../tree/compiled-node.js';

/** Every state, as bits. */
export const ALL_STATES = 0xffff;

/** With more listeners than this, looking them up is quicker than asking each. */
const FEW = 8;

/** Which events a listener wants. */
export interface Interest {
  /** As bits. */
  readonly states: number;
  readonly accepts?: (node: CompiledNode) => boolean;
  /** If given, it accepts only nodes whose name or path is among these. */
  readonly names?: readonly string[];
  /** If given, it accepts only nodes of this mounted agent. */
  readonly agent?: object;
}

/** A subscriber to lifecycle events. */
export interface Listener extends Interest {
  readonly subscriber: Subscriber<LifecycleEvent>;
  readonly order: number;
}

/** Listeners by name, path or agent. Those that want any node are under `undefined`. */
type Index = Map<string | object | undefined, Listener[]>;

/** Whether a listener wants the events of a node in a state, which is given as a bit. */
export const wants = ({ states, accepts }: Interest, node: CompiledNode, state: number): boolean =>
  (states & state) !== 0 && (accepts === undefined || accepts(node));

/** The listeners of an agent or of a world. Adding or removing one costs the same however many there are. */
export class Listeners {
  size = 0;
  /** The states that any of them may want. */
  states = 0;
  /** In the order of their subscription. One that has left stays until half have. */
  private all: Listener[] = [];
  private index: Index | undefined = undefined;
  private made = 0;

  add(subscriber: Subscriber<LifecycleEvent>, { states, accepts, names, agent }: Interest): void {
    const listener = { states, accepts, names, agent, subscriber, order: this.made++ };
    this.size++;
    this.states |= states;
    this.all.push(listener);
    if (this.index) addTo(this.index, listener);
    subscriber.add(() => --this.size * 2 <= this.all.length && this.dropClosed());
  }

  /** Those who may want a node's events, in order. The array may grow while it is in use. */
  candidatesFor(agent: object, node: CompiledNode): readonly Listener[] {
    return this.all.length <= FEW ? this.all : this.lookUp(agent, node);
  }

  complete(): void {
    for (const { subscriber } of this.all.slice()) subscriber.complete();
  }

  private lookUp(agent: object, { info }: CompiledNode): readonly Listener[] {
    const index = (this.index ??= this.all.reduce(addTo, new Map()));
    const lists = [undefined, info.name, info.path, agent]
      .map((key) => index.get(key))
      .filter((list) => !!list);
    return lists.length === 1 ? lists[0]! : [...new Set(lists.flat())].sort((a, b) => a.order - b.order);
  }

  private dropClosed(): void {
    this.all = this.all.filter(({ subscriber }) => !subscriber.closed);
    this.states = this.all.reduce((states, listener) => states | listener.states, 0);
    this.index = undefined;
  }
}

function addTo(index: Index, listener: Listener) {
  for (const name of new Set<string | object | undefined>(listener.names ?? [listener.agent])) {
    if (!index.has(name)) index.set(name, []);
    index.get(name)!.push(listener);
  }
  return index;
}
