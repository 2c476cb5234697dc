import type { Blackboard, QueueEntry, Values } from '../../api/blackboard.js';
import type { Surroundings } from '../../api/contract.js';
import type { Duration, DurationContext } from '../../api/nodes.js';
import { HookBoard } from '../../blackboard/board.js';
import type { Key } from '../../blackboard/keys.js';
import { isTime, refuse } from '../../support/checks.js';
import type { AgentState } from '../agent-state.js';
import { clearAlarm, setAlarm } from '../alarms.js';
import type { Delay } from '../alarms.js';
import { hasThrown } from '../guards/evaluate.js';
import { random, randomForUser } from '../random.js';
import { effect, leaveRoute } from '../routes/effect.js';
import { NO_SLOT } from '../tree/place.js';
import type { Place, Site } from '../tree/place.js';
import { onWake } from './calls.js';

/** All that a node can reach outside the control state. It is the argument of `n.effect`, and a part of `n`. */
export class NodeSurroundings implements Surroundings<Values, unknown, unknown> {
  agent!: AgentState;
  place!: Place;

  get memory(): unknown {
    return this.place.memory === NO_SLOT ? undefined : this.outside.slots[this.place.memory];
  }

  set memory(memory: unknown) {
    this.outside.slots[this.need(this.place.memory, 'memory')] = memory;
  }

  get kept(): unknown {
    return this.outside.read(this.keptKey);
  }

  set kept(value: unknown) {
    this.outside.write(this.keptKey, value);
  }

  get blackboard(): Blackboard<Values> {
    return new HookBoard(this.outside, this.place.space);
  }

  get values(): Values {
    const { tracker } = this.agent.binding.layout;
    tracker.agent = this.outside;
    return (this.place.view ??= tracker.viewOf(this.place.space));
  }

  get self(): unknown {
    return this.outside.self;
  }

  get now(): number {
    return this.outside.gate.clock.now;
  }

  reading(index: number): unknown {
    const value = this.outside.slots[this.site(index).value];
    return hasThrown(value) ? undefined : value;
  }

  random(): number {
    return random(this.outside);
  }

  dequeue(name: string): QueueEntry | undefined {
    const key = this.place.space.writable(name);
    return this.outside.queueSize(key) === 0 ? undefined : this.agent.alterQueue(key, ['take']);
  }

  requeue(name: string, entry: QueueEntry): void {
    this.outside.alterQueue(this.place.space.writable(name), ['putBack', entry.item, entry.time]);
  }

  duration(duration: Duration<Values>, attempt = 1): number {
    if (typeof duration === 'number') return duration;
    if (typeof duration !== 'function') return duration[0] + this.random() * (duration[1] - duration[0]);
    const { agent, values } = this;
    const { tap } = agent.gate;
    if (tap === undefined) return workOut(duration, agent, values, attempt);
    return tap.duration(agent, workOut.bind(undefined, duration, agent, values, attempt));
  }

  wake(after: Delay | undefined): void {
    this.need(this.place.wake, 'onWake');
    if (after !== undefined && after !== 'frame' && !isTime(after))
      refuse('The time to wake', "'frame' or a number, 0 or more", after);
    effect(this.agent, setWake, after, this.place.index);
  }

  protected site(index: number): Site {
    return this.place.sites[index] ?? this.missing('guard', index);
  }

  protected need(slot: number, what: string): number {
    return slot === NO_SLOT ? this.undeclared(what) : slot;
  }

  protected missing(what: string, index: number): never {
    throw new RangeError(`The node has no ${what} ${index}.`);
  }

  /** The agent, for a look at more than its control state. Outside an effect, no route can repeat that. */
  protected get outside(): AgentState {
    leaveRoute(this.agent);
    return this.agent;
  }

  private get keptKey(): Key {
    return this.place.kept ?? this.undeclared('kept');
  }

  private undeclared(what: string): never {
    throw new Error(`This needs "${what}" in the node's definition.`);
  }
}

function setWake(agent: AgentState, after: Delay | undefined, index: number): void {
  const place = agent.binding.layout.places[index]!;
  if (after === undefined) clearAlarm(agent, place.wake);
  else setAlarm(agent, place.wake, after, onWake, place);
}

function workOut(
  duration: (bb: Values, ctx: DurationContext) => number,
  agent: AgentState,
  values: Values,
  attempt: number,
): number {
  const time = duration(values, { self: agent.self, attempt, random: () => randomForUser(agent) });
  return isTime(time) ? time : refuse('The duration', 'a number of milliseconds, 0 or more', time);
}
