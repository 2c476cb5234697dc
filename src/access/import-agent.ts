import type { Cause } from '../api/events.js';
import type { Key } from '../blackboard/keys.js';
import { setMembership } from '../blackboard/shared.js';
import { AgentFlag } from '../runtime/agent-state.js';
import { keepCause } from '../runtime/causes.js';
import { Changes } from '../runtime/changes.js';
import { flagsIfOpen, open } from '../runtime/children.js';
import { keepOutcome } from '../runtime/events.js';
import { Flag, isAtRest, isLive, isUndecided, NodeState, stateOf } from '../runtime/flags.js';
import { addDebounce } from '../runtime/guards/debounce.js';
import { store, trackKeys } from '../runtime/guards/evaluate.js';
import { addFailed, failedOf } from '../runtime/guards/failed-branches.js';
import { addResubscribe } from '../runtime/guards/hosted.js';
import { addRecheck, addUntracked, setPolled } from '../runtime/guards/polling.js';
import { childToward, findOrAddReading, Reading, watchedBy, watchedFor } from '../runtime/guards/readings.js';
import { noteWatchedChild, setScanned } from '../runtime/guards/watching.js';
import { hasThrown, Thrown } from '../support/values.js';
import { addThrottle } from '../runtime/livelock.js';
import { setGenerator } from '../runtime/random.js';
import { TOOK_INPUT } from '../runtime/rounds.js';
import { AgentTimer } from '../runtime/timers.js';
import { Turn } from '../runtime/turns.js';
import { Task } from '../runtime/work/task.js';
import { isRecord } from '../support/values.js';
import { isWithin, NO_SLOT } from '../tree/compiled-node.js';
import type { CompiledGuard, CompiledNode } from '../tree/compiled-node.js';
import type { LiveAgent } from '../world/agent.js';
import { DamagedData, OUTCOME_LETTERS } from './records.js';
import type {
  AgentRecord,
  GuardRecord,
  KeyRecord,
  NodeDetails,
  NodeRecord,
  When,
  WorkRecord,
} from './records.js';
import type { ValueChanges } from './saved-values.js';
import type { TableReader } from './table-reader.js';
import type { TreeMatch } from './tree-match.js';
import { readError } from './value-pool.js';

/** In place of an object that a guard returned, until the guard has been read again. */
export const SOME_OBJECT = Object.freeze({});

/** Fills a blank agent from its record, as far as its tree still has the nodes and keys. It runs no hook. */
export class AgentImporter {
  readonly match: TreeMatch;
  valueChanges: ValueChanges | undefined = undefined;
  /** For an agent that comes alone: the shared queues whose items stay with the agent that was saved. */
  foreignQueues: ReadonlySet<Key> | undefined = undefined;

  /** `liveTasks` is the work in flight of an agent that never left the process, by saved node. */
  constructor(
    readonly agent: LiveAgent,
    readonly record: AgentRecord,
    readonly reader: TableReader,
    private readonly liveTasks?: ReadonlyMap<number, Task>,
  ) {
    this.match = reader.matchFor(record);
  }

  loadKeys(): void {
    const { agent, record, match, reader } = this;
    if (record.keys.length !== match.keys.length)
      throw new DamagedData(`agent "${record.id}" lacks some of its keys.`);
    match.keys.forEach((key, index) => key && !key.derive && this.loadKey(key, record.keys[index]!));
    setMembership(agent, agent.isListed);
    agent.engine.eventNames?.addTree(agent.tree);
    if (reader.shift === 0) return;
    const times = new Set(match.tree.nodes.map((node) => node.spec.kept?.isTime && node.keptKey));
    for (const key of times) if (key) agent.slots[key.slot] = (agent.read(key) as number) + reader.shift;
  }

  loadNodes(): void {
    const { agent, record, match, reader } = this;
    if (record.evaluation !== undefined) agent.more.evaluation = record.evaluation;
    if (typeof record.evaluation === 'number') agent.flags |= AgentFlag.Periodic;
    if (record.evaluation !== undefined || record.poll) agent.flags |= AgentFlag.Polls;
    if (record.throttle) this.loadThrottle(...record.throttle);
    if (record.random) setGenerator(agent, record.random);
    if (record.turn)
      agent.more.turn = reader.schedule(agent, agent.more.turn ?? new Turn(agent), record.turn[0]);
    if (record.poll) agent.more.pollTimer = this.timer('poll', match.tree.root, record.poll);

    for (let index = 0; index < record.outcomes.length; index++) {
      const node = match.node(index);
      if (node)
        keepOutcome(agent, node, OUTCOME_LETTERS.indexOf(record.outcomes[index]!) << Flag.OutcomeShift);
    }
    for (const node of record.nodes) this.loadNode(node);
    for (const [index, , details] of match.isAlike ? record.nodes : [])
      if (details?.notReady !== undefined) this.loadScanned(match.node(index)!, details.notReady);
    for (const guard of record.guards ?? []) this.loadGuard(guard);
    for (const [node, ordinal] of record.untracked ?? []) {
      const guard = match.node(node)?.guards[ordinal];
      if (guard) addUntracked(agent, guard);
    }
    for (const [node, ordinal, when] of record.resubscribe ?? []) {
      const guard = match.node(node)?.guards[ordinal];
      if (guard?.streamKey && !isAtRest(flagsIfOpen(agent, guard.host)))
        reader.schedule(agent, addResubscribe(agent, guard), when);
    }
    if (record.turn) this.loadWritten(record.turn[1]);
  }

  private loadThrottle(frames: number, ranOut: boolean, next: When): void {
    const throttle = addThrottle(this.agent, frames);
    throttle.ranOut = ranOut;
    if (!ranOut) this.agent.flags &= ~AgentFlag.OutOfRestarts;
    this.reader.schedule(this.agent, throttle.timer, next);
  }

  private loadKey(key: Key, saved: KeyRecord): void {
    const { agent, reader } = this;
    if (!isRecord(saved)) agent.slots[key.slot] = reader.value(saved);
    else if ('thrown' in saved) agent.slots[key.slot] = new Thrown(readError(saved));
    else {
      const cell = reader.cell(saved.cell);
      if (cell.owner === agent && cell.key.id === key.id) cell.key = key;
      agent.link(key, cell);
    }
  }

  private loadNode([index, status, details]: NodeRecord): void {
    const { agent } = this;
    const node = this.match.node(index);
    const flags = this.reader.flags(status);
    if (node === undefined) return;
    if (flagsIfOpen(agent, node) !== 0 || (node.parent && isAtRest(flagsIfOpen(agent, node.parent))))
      throw new DamagedData(`${node.info.path} of ${agent.label} is active twice, or without its parent.`);
    open(agent, node, flags);
    if (flags & Flag.Queued) this.postpone(node);
    if (flags & Flag.Decided || stateOf(flags) === NodeState.Stopping) agent.flags |= AgentFlag.HadSlowStop;
    // A selector whose branch runs has found none above it ready.
    if (node.parent && isUndecided(flags) && isUndecided(agent.flagsOf(node.parent)) && this.match.isExact)
      this.loadScanned(node.parent, node.ordinal);
    if (isAtRest(flags)) return;
    if (node.memorySlot !== NO_SLOT) agent.slots[node.memorySlot] = this.memoryOf(node, details);
    if (details) this.loadDetails(node, details, index);
  }

  private postpone(node: CompiledNode): void {
    const { throttle } = this.agent.more;
    if (throttle === undefined)
      throw new DamagedData(`${node.info.path} of ${this.agent.label} waits for nothing.`);
    throttle.waiting.set(node, undefined);
  }

  private loadScanned(node: CompiledNode, count: number): void {
    if (node.scannedSlot === NO_SLOT) return;
    setScanned(this.agent, node, count);
    noteWatchedChild(this.agent, node, count);
  }

  private memoryOf({ spec }: CompiledNode, details: NodeDetails | undefined): unknown {
    const { reader } = this;
    const memory = details?.memory === undefined ? undefined : reader.value(details.memory);
    // It may have had none when it was saved.
    if (memory === undefined) return spec.memory!();
    return spec.shiftMemory && reader.shift !== 0 ? spec.shiftMemory(memory, reader.shift) : memory;
  }

  private loadDetails(node: CompiledNode, details: NodeDetails, index: number): void {
    const { agent } = this;
    const { rounds, work, wake, failed = [], cause, error, errorBelow, successor, origin } = details;
    if (rounds && node.roundSlot !== NO_SLOT) {
      agent.slots[node.roundSlot] = agent.engine.clock.lastTick - Number(rounds[0]);
      agent.slots[node.roundSlot + 1] = rounds[1] | (details.tookInput ? TOOK_INPUT : 0);
    }
    if (work && node.taskSlot !== NO_SLOT) this.loadWork(node, work, this.liveTasks?.get(index));
    if (wake && node.wakeSlot !== NO_SLOT) agent.slots[node.wakeSlot] = this.timer('wake', node, wake);
    for (const { node: child, retry } of failed) {
      const branch = this.match.node(child);
      if (branch?.parent !== node) continue;
      addFailed(agent, branch).retryTimer =
        retry && branch.retryAfter < Infinity ? this.timer('retry', branch, retry) : undefined;
    }
    keepCause(agent, node, frozen(cause));
    if (successor)
      (agent.more.successors ??= new Map()).set(node, { ...successor, cause: frozen(successor.cause) });
    if (origin !== undefined)
      (agent.more.origins ??= new Map()).set(node, origin === null ? null : this.reader.cell(origin));
    const thrown = error ?? errorBelow;
    if (thrown)
      (agent.more.errors ??= new Map()).set(node, { error: readError(thrown), isOwn: thrown === error });
  }

  private loadWork(
    node: CompiledNode,
    { phase, by, resumed, deadline }: WorkRecord,
    live: Task | undefined,
  ): void {
    const { agent, reader } = this;
    const work = node.phases?.[phase];
    // Work that the tree no longer has ends at its next call; `run` work holds instead, as having none does.
    const gone = phase === 'run' ? undefined : doNothing;
    const hook = by === 'subtree' ? undefined : typeof work === 'function' ? work : gone;
    if (by !== 'subtree' && hook === undefined) return live?.cancel();

    const task = live
      ? Object.assign(live, { node, hook })
      : new Task(agent, node, phase, hook, resumed || by === 'async');
    agent.slots[node.taskSlot] = task;
    if (Array.isArray(by)) reader.schedule(agent, task, by);
    if (deadline) task.more.deadline = this.timer('deadline', node, deadline);
  }

  private loadGuard(saved: GuardRecord): void {
    const { agent, match, reader } = this;
    const guard = match.node(saved.node)?.guards[saved.guard ?? 0];
    if (guard === undefined) return;
    const { outdated, polled, recheck, debounce } = saved;
    const slot = findOrAddReading(agent, guard);
    trackKeys(agent, guard, match.keysAt(saved.reads));
    store(agent, guard, slot, this.valueOf(guard, saved.value));
    const owner = this.ownerOf(guard, saved);
    const staleness = outdated === 'written' ? Reading.Written : outdated ? Reading.Expired : 0;
    agent.slots[slot] = (agent.slots[slot] as number) | owner | staleness;

    if (polled) setPolled(agent, guard, true);
    if (recheck) reader.schedule(agent, addRecheck(agent, guard), recheck);
    if (guard.isDebounced && debounce && this.fitsHost(guard, debounce))
      reader.schedule(agent, addDebounce(agent, guard), debounce);
    if (guard.isDebounced && outdated === 'elapsed')
      (agent.more.debounceTimers ??= new Map()).set(guard, 'elapsed');
    const turn = agent.extras?.turn;
    if (outdated && turn && (owner !== 0 || guard.isDebounced))
      (turn.changes ??= new Changes()).guards.add(guard);
  }

  private valueOf({ streamKey }: CompiledGuard, value: GuardRecord['value']): unknown {
    if (!isRecord(value)) return this.reader.value(value);
    if (!('thrown' in value)) return SOME_OBJECT;
    // An Observable's error is one object in both places, or reading it again would count as a change.
    const fed = streamKey && this.agent.slots[streamKey.slot];
    return hasThrown(fed) ? fed : new Thrown(readError(value));
  }

  /** The owner bits of a guard's reading. It gets none if its owner could no longer have read it. */
  private ownerOf(guard: CompiledGuard, { watcher, failedBranch }: GuardRecord): number {
    const { agent, match } = this;
    const index = failedBranch ?? watcher;
    const node = index === undefined ? undefined : match.node(index);
    if (node === undefined || !isWithin(guard.node, node)) return 0;
    if (failedBranch !== undefined) {
      const failed = node.parent && flagsIfOpen(agent, node.parent) !== 0 ? failedOf(agent, node) : undefined;
      return failed?.guards.push(guard) ? watchedFor(node) : 0;
    }
    if (!node.watches || node.depth < guard.outermostWatcher || !isUndecided(flagsIfOpen(agent, node)))
      return 0;
    if (node !== guard.node) noteWatchedChild(agent, node, childToward(node, guard));
    return watchedBy(node);
  }

  /** A changed tree may have given a guard another host, which is at rest, or suspended when the old one was not. */
  private fitsHost({ host }: CompiledGuard, when: When): boolean {
    const flags = flagsIfOpen(this.agent, host);
    return (
      !isAtRest(flags) && (when[0] === 'paused' ? !isLive(flags) : stateOf(flags) !== NodeState.Suspended)
    );
  }

  /** The keys written since the last turn. They name the cause of whatever that turn finds changed. */
  private loadWritten(written: readonly number[]): void {
    const { tree } = this.match;
    const turn = this.agent.more.turn!;
    // A turn's changes are never empty. Any guard will do, since one that is up to date is skipped.
    if (!turn.changes && written.length > 0 && tree.guards[0])
      (turn.changes = new Changes()).guards.add(tree.guards[0]);
    for (const key of this.match.keysAt(written)) turn.changes?.addKey(key);
  }

  private timer(kind: AgentTimer['kind'], node: CompiledNode, when: When): AgentTimer {
    return this.reader.schedule(this.agent, new AgentTimer(this.agent, kind, node), when);
  }
}

const frozen = (cause: Cause | undefined): Cause | undefined =>
  cause && Object.freeze({ ...cause, ...(cause.keys && { keys: Object.freeze([...cause.keys]) }) });

function doNothing(): void {}
