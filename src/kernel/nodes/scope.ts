import type { Scope } from '../../api/contract.js';
import type { NodeInfo, Result, State } from '../../api/events.js';
import type { Duration, DurationContext, Preempt } from '../../api/nodes.js';
import { HookBoard } from '../../blackboard/board.js';
import type { Key } from '../../blackboard/keys.js';
import type { QueueEntry } from '../../api/blackboard.js';
import type { Blackboard, Values } from '../../api/blackboard.js';
import { checkHalt, isTime, refuse } from '../../support/checks.js';
import type { AgentState } from '../agent-state.js';
import { alarmAt, clearAlarm, setAlarm } from '../alarms.js';
import { nextActive, someOpen } from '../children.js';
import type { Engine } from '../engine.js';
import { unmark } from '../guards/evaluate.js';
import { hasDueGuards } from '../guards/invalidate.js';
import { queue } from '../starting.js';
import { countRerun } from '../livelock.js';
import { random, randomForUser } from '../random.js';
import { NO_SLOT } from '../tree/place.js';
import { Bit, Ending, isAtRest, isHeld, isUndecided, STATES, stageOf } from '../word.js';
import { endingOf, onRetry, onWake } from './calls.js';
import { NO_STAMP, NodeProbe } from './probe.js';

/** An endless loop waits for a frame after this many rounds with no frame or timer between (T3). */
const MAX_ROUNDS = 100;

/** The `n` that a node kind's calls get. */
export class NodeScope extends NodeProbe implements Scope<Values, unknown, unknown> {
  /** What the node has passed to `finish` in this call. */
  ending = Ending.None;
  /** Whether this call is the node's `start`. */
  isStart = false;
  /** Whether it has called `keepWatching` in this call. */
  isKeeping = false;

  constructor(private readonly engine: Engine) {
    super();
  }

  get memory(): unknown {
    return this.place.memory === NO_SLOT ? undefined : this.agent.slots[this.place.memory];
  }

  set memory(memory: unknown) {
    this.agent.slots[this.need(this.place.memory, 'memory')] = memory;
  }

  get kept(): unknown {
    return this.agent.read(this.keptKey);
  }

  set kept(value: unknown) {
    this.agent.write(this.keptKey, value);
  }

  get blackboard(): Blackboard<Values> {
    return new HookBoard(this.agent, this.place.space);
  }

  get values(): Values {
    const { tracker } = this.agent.binding.layout;
    tracker.agent = this.agent;
    return (this.place.view ??= tracker.viewOf(this.place.space));
  }

  get self(): unknown {
    return this.agent.self;
  }

  get now(): number {
    return this.engine.clock.now;
  }

  get active(): number {
    return nextActive(this.agent, this.place)?.ordinal ?? -1;
  }

  get holding(): boolean {
    return someOpen(this.agent, this.place, isHeld);
  }

  get isWaking(): boolean {
    return this.place.wake !== NO_SLOT && alarmAt(this.agent, this.place.wake) !== undefined;
  }

  isHeld(index: number): boolean {
    return isHeld(this.wordOf(index));
  }

  isPending(index: number): boolean {
    const word = this.wordOf(index);
    return (word & Bit.Queued) !== 0 && isAtRest(word);
  }

  isLeaving(index: number): boolean {
    const word = this.wordOf(index);
    return (word & (Bit.Open | Bit.Queued)) === Bit.Open && !isUndecided(word) && !isHeld(word);
  }

  childInfo(index: number): NodeInfo {
    return this.child(index).info;
  }

  childState(index: number): State {
    return STATES[stageOf(this.wordOf(index))]!;
  }

  random(): number {
    return random(this.agent);
  }

  dequeue(name: string): QueueEntry | undefined {
    const key = this.place.space.writable(name);
    return this.agent.queueSize(key) === 0 ? undefined : this.agent.alterQueue(key, ['take']);
  }

  requeue(name: string, entry: QueueEntry): void {
    this.agent.alterQueue(this.place.space.writable(name), ['putBack', entry.item, entry.time]);
  }

  duration(duration: Duration<Values>, attempt = 1): number {
    if (typeof duration === 'number') return duration;
    if (typeof duration !== 'function') return duration[0] + this.random() * (duration[1] - duration[0]);
    const { agent } = this;
    const { tap } = this.engine;
    if (tap === undefined) return workOut(duration, agent, this.values, attempt);
    return tap.duration(agent, workOut.bind(undefined, duration, agent, this.values, attempt));
  }

  passOver(index: number): void {
    const { agent } = this;
    const branch = this.child(index);
    // One that is not ready stays out until its guards change anyway.
    if (!isUndecided(agent.word(this.place)) || !this.probe(branch)) return;
    this.probePassedOver(agent, branch);
    agent.update(branch, 0, Bit.PassedOver);
    agent.update(this.place, 0, Bit.HasMarks);
    if (branch.retry !== NO_SLOT)
      setAlarm(agent, branch.retry, branch.retryAfter || 'frame', onRetry, branch);
  }

  readmit(index: number): void {
    if (this.wordOf(index) & Bit.PassedOver) unmark(this.agent, this.child(index));
  }

  run(index: number): void {
    const { agent, place } = this;
    const child = this.child(index);
    const word = agent.word(child);
    // It is on its way out of the tree, and the reload goes on from there.
    if (word & Bit.Open && child.isRetired) return;
    if (word & Bit.Open && !isHeld(word))
      throw new Error(`Child ${index} is still active. Wait for onChild.`);
    agent.update(place, Bit.Disturbed, 0);
    if (!this.isStart) {
      if (!place.kind.finite) countRerun(agent, child);
      if (place.kind.chooses && place.children.length > 1) this.engine.switches++;
    }
    if (place.round !== NO_SLOT) agent.slots[place.round] = this.engine.clock.moment;
    if (word & Bit.Open && !this.holds(agent, child, true)) this.halt(index);
    else queue(agent, child);
  }

  halt(index: number, how: Preempt = 'stop'): void {
    checkHalt(how);
    this.agent.update(this.place, Bit.Disturbed, 0);
    this.engine.requestHalt(this.child(index), how);
  }

  finish(result: Result): void {
    this.ending = endingOf(result);
  }

  wake(after: number | 'frame' | undefined): void {
    const slot = this.need(this.place.wake, 'onWake');
    if (after === undefined) return clearAlarm(this.agent, slot);
    if (after !== 'frame' && !isTime(after))
      refuse('The time to wake', "'frame' or a number, 0 or more", after);
    setAlarm(this.agent, slot, after, onWake, this.place);
  }

  yields(): boolean {
    const { agent } = this;
    const { moment, lastTick } = this.engine.clock;
    const slot = this.need(this.place.round, 'loops');
    const began = agent.int(slot);
    const rounds = lastTick > began ? 0 : agent.int(slot + 1) + 1;
    const mustYield = began === moment || rounds >= MAX_ROUNDS;
    agent.slots[slot + 1] = mustYield ? 0 : rounds;
    if (mustYield) this.wake('frame');
    return mustYield;
  }

  get isUndisturbed(): boolean {
    const { agent } = this;
    return this.previous !== NO_STAMP && !(agent.word(this.place) & Bit.Disturbed) && !hasDueGuards(agent);
  }

  keepWatching(from: number, to: number): void {
    const { agent, place, stamp: fresh } = this;
    if (this.previous === NO_STAMP) return;
    if (!this.isKeeping) {
      // The two stamps change roles, so the released guards count as read last time: their values still serve.
      agent.slots[place.stamp] = this.stamp = this.previous;
      this.previous = fresh;
      this.isKeeping = true;
    }
    if (from >= to) return;
    const { sites } = agent.binding.layout;
    const end = this.child(to - 1).sitesEnd;
    for (let index = this.child(from).sitesStart; index < end; index++) {
      const { stamp } = sites[index]!;
      if (agent.slots[stamp] === this.stamp) agent.slots[stamp] = this.previous;
    }
  }

  private get keptKey(): Key {
    return this.place.kept ?? this.undeclared('kept');
  }

  private wordOf(index: number): number {
    return this.agent.word(this.child(index));
  }

  private need(slot: number, what: string): number {
    return slot === NO_SLOT ? this.undeclared(what) : slot;
  }

  private undeclared(what: string): never {
    throw new Error(`This needs "${what}" in the node's definition.`);
  }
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
