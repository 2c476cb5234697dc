import type { Values } from '../../api/blackboard.js';
import type { Scope } from '../../api/contract.js';
import type { NodeInfo, Result, State } from '../../api/events.js';
import type { Preempt } from '../../api/nodes.js';
import { checkCount, checkHalt } from '../../support/checks.js';
import type { AgentState } from '../agent-state.js';
import { alarmAt, setAlarm } from '../alarms.js';
import { nextActive, someOpen } from '../children.js';
import { unmark } from '../guards/evaluate.js';
import { hasDueGuards } from '../guards/invalidate.js';
import { markStamp } from '../guards/watchers.js';
import { examine, tally } from '../livelock.js';
import { effect } from '../routes/effect.js';
import { stateOf } from '../shown.js';
import { queue } from '../starting.js';
import { NO_SLOT } from '../tree/place.js';
import type { Place } from '../tree/place.js';
import { Bit, Ending, isAtRest, isHeld, isUndecided } from '../word.js';
import { endingOf, onRetry } from './calls.js';
import { NO_STAMP, NodeProbe } from './probe.js';

/** An endless loop waits for a frame after this many rounds with no frame or timer between (T3). */
const MAX_ROUNDS = 100;
const MAX_CURSOR = 2 ** 30;

/** The `n` that a node kind's calls get. */
export class NodeScope extends NodeProbe implements Scope<Values, unknown, unknown> {
  /** What the node has passed to `finish` in this call. */
  ending = Ending.None;
  /** Whether this call is the node's `start`. */
  isStart = false;
  /** Whether it has called `keepWatching` in this call. */
  isKeeping = false;

  get cursor(): number {
    return this.agent.int(this.need(this.place.cursor, 'cursor'));
  }

  set cursor(cursor: number) {
    if ((cursor | 0) !== cursor || cursor < -1 || cursor > MAX_CURSOR)
      checkCount('The cursor', cursor ?? null, -1, MAX_CURSOR);
    this.agent.control[this.need(this.place.cursor, 'cursor')] = cursor | 0;
  }

  get active(): number {
    return nextActive(this.agent, this.place)?.ordinal ?? -1;
  }

  get holding(): boolean {
    return someOpen(this.agent, this.place, isHeld);
  }

  get isWaking(): boolean {
    return this.place.wake !== NO_SLOT && effect(this.agent, hasAlarm, this.place.wake) !== 0;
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
    return stateOf(this.outside, this.child(index)).state;
  }

  passOver(index: number): void {
    const { agent } = this;
    const branch = this.child(index);
    // One that is not ready stays out until its guards change anyway.
    if (!isUndecided(agent.word(this.place)) || !this.probe(branch)) return;
    // Marks from an earlier failure would count again.
    if (!this.isPassedOver(index)) this.restamp(branch.sitesStart, branch.sitesEnd, markStamp(branch), 0);
    this.probePassedOver(agent, branch);
    agent.update(branch, 0, Bit.PassedOver);
    agent.update(this.place, 0, Bit.HasMarks);
    if (branch.retry !== NO_SLOT) effect(agent, setRetry, branch);
  }

  isPassedOver(index: number): boolean {
    return (this.wordOf(index) & Bit.PassedOver) !== 0;
  }

  readmit(index: number): void {
    if (this.isPassedOver(index)) unmark(this.agent, this.child(index));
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
    const counts = this.isStart ? 0 : countsOf(place);
    if ((counts !== 0 || place.round !== NO_SLOT) && effect(agent, countRun, place, counts))
      examine(agent, child);
    if (word & Bit.Open && !this.holds(agent, child, true)) this.halt(index);
    else queue(agent, child);
  }

  halt(index: number, how: Preempt = 'stop'): void {
    checkHalt(how);
    this.agent.update(this.place, Bit.Disturbed, 0);
    this.agent.gate.requestHalt(this.child(index), how);
  }

  finish(result: Result): void {
    // Like any other request, it fails inside an effect, where the agent is sealed.
    if (this.agent.gate) this.ending = endingOf(result);
  }

  yields(): boolean {
    const mustYield = effect(this.agent, countRound, this.need(this.place.round, 'loops')) !== 0;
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
      agent.control[place.stamp] = this.stamp = this.previous;
      this.previous = fresh;
      this.isKeeping = true;
    }
    if (from < to)
      this.restamp(this.child(from).sitesStart, this.child(to - 1).sitesEnd, this.stamp, this.previous);
  }

  /** Replaces one stamp with another on a range of the tree's guards. */
  private restamp(from: number, to: number, old: number, next: number): void {
    const { control, binding } = this.agent;
    for (let index = from; index < to; index++) {
      const { stamp } = binding.layout.sites[index]!;
      if (control[stamp] === old) control[stamp] = next;
    }
  }

  private wordOf(index: number): number {
    return this.agent.word(this.child(index));
  }
}

const hasAlarm = (agent: AgentState, slot: number): boolean => alarmAt(agent, slot) !== undefined;

function setRetry(agent: AgentState, branch: Place): void {
  setAlarm(agent, branch.retry, branch.retryAfter || 'frame', onRetry, branch);
}

const enum Count {
  Rerun = 1 << 0,
  Switch = 1 << 1,
}

/** What it counts as when a node runs a child after its start. */
const countsOf = ({ kind, children }: Place): number =>
  (kind.finite ? 0 : Count.Rerun) | (kind.chooses && children.length > 1 ? Count.Switch : 0);

/** Keeps all the books of a `run` in one effect. Answers whether the agent is restless. */
function countRun(agent: AgentState, { round }: Place, counts: number): boolean {
  const engine = agent.gate;
  if (counts & Count.Switch) engine.switches++;
  if (round !== NO_SLOT) agent.slots[round] = engine.clock.moment;
  return (counts & Count.Rerun) !== 0 && tally(agent);
}

/** Answers whether the loop must yield before its next round (T3). */
function countRound({ slots, gate }: AgentState, slot: number): boolean {
  const { moment, lastTick } = gate.clock;
  const began = slots[slot] as number;
  const rounds = lastTick > began ? 0 : (slots[slot + 1] as number) + 1;
  const mustYield = began === moment || rounds >= MAX_ROUNDS;
  slots[slot + 1] = mustYield ? 0 : rounds;
  return mustYield;
}
