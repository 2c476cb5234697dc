import type { Blackboard, Values } from '../../api/blackboard.js';
import type { ChildStatus } from '../../api/contract.js';
import type { Cause, NodeInfo } from '../../api/events.js';
import type { Duration, Preempt } from '../../api/nodes.js';
import { NodeBoard } from '../../blackboard/board.js';
import type { Key } from '../../blackboard/keys.js';
import type { TakenEntry } from '../../blackboard/queue.js';
import { checkHalt, isTime, refuse } from '../../support/checks.js';
import { NO_SLOT } from '../../tree/compiled-node.js';
import type { CompiledNode } from '../../tree/compiled-node.js';
import type { BuiltInScope, Forecast, Status } from '../../tree/spec.js';
import type { AgentState } from '../agent-state.js';
import { noteSuccessor } from '../causes.js';
import { flagsOfChild, hasOpenChild, nextActive, nextOpen, someOpen } from '../children.js';
import { timeOf } from '../durations.js';
import { Flag, flagsOfStatus, isAtRest, isPreempted, isUndecided, NodeOutcome } from '../flags.js';
import { hasDirtyGuards } from '../dirty-guards.js';
import { firstReady, isChildReady } from '../guards/choosing.js';
import { clearFailed, markFailed } from '../guards/failed-branches.js';
import { childAt, guardAt, probe, read } from '../guards/readiness.js';
import { noteWatchedChild, ownerFor, scannedBy, setScanned, unwatchUnread } from '../guards/watching.js';
import { returnItem, takeItem } from '../items.js';
import { countRestart } from '../livelock.js';
import { random } from '../random.js';
import { endRound, noteInput } from '../rounds.js';
import { AgentTimer, clearWakeTimer, wakeTimerOf } from '../timers.js';
import type { Delay } from '../timers.js';
import { wakeLast } from '../wake-last.js';
import { refuseLateUse, refuseUndeclared } from './misuse.js';
import { isResumable, mayResume } from './resuming.js';
import { queue, queueStart } from './transitions.js';

/** In place of the index of a changed child: the call is the node's `start`. */
export const START = -2;

/** In place of an outcome: the call has returned. */
const OVER = -1;

/** Which of the guards that the node watched before a call stay watched, although the call has not read them. */
const enum Keeps {
  Nothing,
  /** Those of the children that `firstReady` had no need to look at. */
  Scanned,
  All,
}

/** The `n` of one call of a node. */
export class NodeContext implements BuiltInScope {
  /** What the node has passed to `finish`, as flags. */
  private outcome: number = NodeOutcome.None;
  private keeps = Keeps.Nothing;
  /** The last child that `ready` has been asked about. */
  private furthestLook = -1;
  private successor = -1;

  constructor(
    readonly agent: AgentState,
    readonly node: CompiledNode,
    private readonly cause: Cause | undefined,
    /** The child whose entry guard has changed, or -1, or `START`. */
    private readonly changed: number,
  ) {}

  /** Ends the call, and returns what it has passed to `finish`. */
  close(): number {
    const { outcome } = this;
    this.outcome = OVER;
    return outcome;
  }

  /** After a call that began at the tick `since`: lets go of what the node watched before, and has not read again. */
  dropUnread(since: number): void {
    const { agent, node, keeps, furthestLook } = this;
    if (keeps !== Keeps.All) unwatchUnread(agent, node, since, keeps === Keeps.Scanned, furthestLook);
  }

  get errored(): boolean {
    return (
      this.agent.tree.tracker.thrown !== undefined || (this.agent.flagsOf(this.node) & Flag.Errored) !== 0
    );
  }

  watch(index: number): unknown {
    return read(this.agent, guardAt(this.node, index), ownerFor(this.agent, this.node));
  }

  ready(index: number): Forecast {
    return isChildReady(this.agent, this.node, this.child(index), this.lookAt(index));
  }

  firstReady(end = this.node.children.length): number {
    if (this.node.scannedSlot === NO_SLOT) {
      for (let index = 0; index < end; index++) if (this.ready(index)) return index;
      return -1;
    }
    this.keeps = Keeps.Scanned;
    return firstReady(this.agent, this.node, end, this.changed);
  }

  keepGuards(): boolean {
    if (!hasDirtyGuards(this.agent)) this.keeps = Keeps.All;
    return this.keeps === Keeps.All;
  }

  markFailed(index: number): void {
    const { agent, node } = this;
    const branch = this.child(index);
    if (!isUndecided(agent.flagsOf(node))) return;
    // A branch that is not ready is skipped until its guards change anyway.
    if (probe(agent, branch, this.lookAt(index))) markFailed(agent, branch);
    if (index === scannedBy(agent, node)) setScanned(agent, node, index + 1);
  }

  clearFailed(index: number): void {
    clearFailed(this.agent, this.child(index));
  }

  get memory(): unknown {
    return this.node.memorySlot === NO_SLOT
      ? undefined
      : this.agent.slots[this.slot(this.node.memorySlot, 'memory')];
  }

  set memory(memory: unknown) {
    this.agent.slots[this.slot(this.node.memorySlot, 'memory')] = memory;
  }

  get kept(): unknown {
    return this.agent.read(this.keptKey);
  }

  set kept(value: unknown) {
    this.agent.write(this.keptKey, value, true);
  }

  get blackboard(): Blackboard<Values> {
    return new NodeBoard(this.agent, this.node.space);
  }

  get values(): Values {
    return this.agent.tree.tracker.lend(this.agent, this.node);
  }

  get self(): unknown {
    return this.agent.self;
  }

  get now(): number {
    return this.agent.now;
  }

  get worldNow(): number {
    return this.agent.engine.now;
  }

  get active(): number {
    return nextActive(this.agent, this.node)?.ordinal ?? -1;
  }

  get hasSuspended(): boolean {
    return someOpen(this.agent, this.node, isPreempted);
  }

  get isWaking(): boolean {
    return this.node.wakeSlot !== NO_SLOT && wakeTimerOf(this.agent, this.node) !== undefined;
  }

  status(index: number): ChildStatus {
    const flags = flagsOfChild(this.agent, this.node, this.child(index));
    if (flags & Flag.Queued) return isAtRest(flags) ? 'pending' : 'active';
    if (isUndecided(flags)) return 'active';
    return flags === 0 ? 'idle' : isPreempted(flags) ? 'suspended' : 'leaving';
  }

  childInfo(index: number): NodeInfo {
    return this.child(index).info;
  }

  random(): number {
    return random(this.agent);
  }

  dequeue(name: string): TakenEntry | undefined {
    return takeItem(this.agent, this.node, name);
  }

  noteInput(): void {
    noteInput(this.agent, this.node);
  }

  requeue(name: string, entry: TakenEntry): void {
    returnItem(this.agent, this.node, name, entry);
  }

  duration(duration: Duration<Values>, attempt = 1): number {
    return typeof duration === 'number' ? duration : timeOf(this.agent, this.node, duration, attempt);
  }

  wake(after: Delay | undefined): void {
    const { agent, node } = this;
    const slot = this.slot(node.wakeSlot, 'onWake');
    if (after !== undefined && after !== 'frame' && !isTime(after))
      refuse('The time to wake', "'frame' or a number, 0 or more", after);
    clearWakeTimer(agent, node);
    if (after !== undefined) agent.slots[slot] = new AgentTimer(agent, 'wake', node).set(after);
  }

  wakeLast(): void {
    wakeLast(this.agent, this.node);
  }

  run(index: number): void {
    const { agent, node } = this;
    const child = this.child(index);
    if (this.outcome === OVER) refuseLateUse();
    const isOpen = hasOpenChild(agent, node) && isResumable(agent, node, child);
    // A reload is removing the child, and will continue from here.
    if (isOpen && child.isRemoved) return;
    if (node.roundSlot !== NO_SLOT) agent.slots[node.roundSlot] = agent.engine.clock.moment;
    if (this.changed !== START) {
      if (node.spec.chooses && node.children.length > 1) agent.engine.switches++;
      if (!node.spec.finite) countRestart(agent, child);
      agent.extras?.messages?.delete(node);
    }
    if (!isOpen) queueStart(agent, child, this.cause);
    else if (mayResume(agent, child)) queue(agent, child, this.cause);
    else this.halt(index);
  }

  expect(index: number): void {
    if (this.cause !== undefined) this.noteExpected(index);
  }

  halt(index: number, how: Preempt = 'stop'): void {
    checkHalt(how);
    if (this.outcome === OVER) refuseLateUse();
    this.agent.engine.halts.add({
      child: this.child(index),
      how,
      cause: this.cause,
      successor: this.successor,
    });
  }

  haltFrom(first: number): void {
    const { agent, node } = this;
    for (let child = nextOpen(agent, node); child; child = nextOpen(agent, node, child))
      if (child.ordinal >= first) this.halt(child.ordinal);
  }

  touchIfRead(name: string): void {
    const { agent } = this;
    const key = this.node.space.key(name);
    if (agent.tree.readers[key.index] ?? agent.cellOf(key)) agent.touch(key, true);
  }

  finish(status: Status): void {
    if (this.outcome === OVER) refuseLateUse();
    this.outcome = flagsOfStatus(status);
  }

  yields(): boolean {
    this.slot(this.node.roundSlot, 'onChild" and "onWake');
    const mustYield = endRound(this.agent, this.node);
    if (mustYield) this.wake('frame');
    return mustYield;
  }

  private noteExpected(index: number): void {
    if (this.status(this.active) === 'leaving') noteSuccessor(this.agent, this.node, index, this.cause);
    else this.successor = index;
  }

  private child(index: number): CompiledNode {
    return childAt(this.node, index);
  }

  /** Notes that the node is about to read a child's entry guards, and returns the owner bits for them. */
  private lookAt(index: number): number {
    const owner = ownerFor(this.agent, this.node);
    if (owner === 0) return 0;
    if (index > this.furthestLook) this.furthestLook = index;
    noteWatchedChild(this.agent, this.node, index);
    return owner;
  }

  private get keptKey(): Key {
    return this.node.keptKey ?? refuseUndeclared('kept');
  }

  /** Once the call is over, the slot may be another node's. */
  private slot(slot: number, field: string): number {
    if (this.outcome === OVER) refuseLateUse();
    return slot === NO_SLOT ? refuseUndeclared(field) : slot;
  }
}
