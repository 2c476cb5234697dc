import type { Cause } from '../api/events.js';
import type { Key } from '../blackboard/keys.js';
import { setMembership } from '../blackboard/shared.js';
import { AgentFlag } from '../runtime/agent-flags.js';
import { keepCause } from '../runtime/causes.js';
import { SmallMap } from '../support/small-map.js';
import { flagsIfOpen, open } from '../runtime/children.js';
import { keepMessage } from '../runtime/errors.js';
import { keepOutcome } from '../runtime/visible-state.js';
import { Flag, isAtRest, isUndecided, NodeState, stateOf } from '../runtime/flags.js';
import { addFailed } from '../runtime/guards/failed-branches.js';
import { addResubscribe } from '../runtime/guards/hosted.js';
import { addUntracked } from '../runtime/guards/polling.js';
import { noteWatchedChild, setScanned } from '../runtime/guards/watching.js';
import { addThrottle } from '../runtime/livelock.js';
import { setGenerator } from '../runtime/random.js';
import { TOOK_INPUT } from '../runtime/rounds.js';
import { AgentTimer } from '../runtime/timers.js';
import { Turn } from '../runtime/turns.js';
import { runScripts } from '../runtime/work/scripts.js';
import { isUnwinding, Task } from '../runtime/work/task.js';
import { isRecord, Thrown } from '../support/values.js';
import { NO_SLOT } from '../tree/compiled-node.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import type { LiveAgent } from '../world/agent.js';
import { addWritten } from '../runtime/dirty-guards.js';
import { loadGuard, loadWritten } from './import-guards.js';
import { loadExtras } from './import-extras.js';
import { DamagedData, OUTCOME_LETTERS } from './records.js';
import type { AgentRecord, KeyRecord, NodeDetails, NodeRecord, When, WorkRecord } from './records.js';
import type { ValueChanges } from './saved-values.js';
import type { TableReader } from './table-reader.js';
import type { TreeMatch } from './tree-match.js';
import { readError } from './value-pool.js';

/** Fills a blank agent from its record, as far as its tree still has the nodes and keys. It runs no hook. */
export class AgentImporter {
  valueChanges: ValueChanges | undefined = undefined;
  /** The importers of the agents that its `subtree` nodes mount, by saved node. */
  mounted: Map<number, AgentImporter> | undefined = undefined;
  /** For `restoreAgent`: the shared queues whose items remain with the original agent. */
  foreignQueues: ReadonlySet<Key> | undefined = undefined;

  /** `liveTasks` is for a reload: the work that is still in flight, by saved node. */
  constructor(
    readonly agent: LiveAgent,
    readonly record: AgentRecord,
    readonly reader: TableReader,
    private readonly liveTasks?: ReadonlyMap<number, Task>,
    readonly match: TreeMatch = reader.matchFor(record),
  ) {}

  loadKeys(): void {
    const { agent, record, match, reader } = this;
    if (record.keys.length !== match.keys.length)
      throw new DamagedData(`agent "${record.id}" lacks some of its keys.`);
    const isOwn = (key: Key | false | undefined): key is Key =>
      !!key && !key.derive && key.index >= agent.tree.outerKeyCount;
    match.keys.forEach((key, index) => isOwn(key) && this.loadKey(key, record.keys[index]!));
    if (agent.isListed) setMembership(agent, true);
    agent.engine.eventNames?.addTree(agent.tree);
    if (reader.shift === 0) return;
    const times = new Set(match.tree.nodes.map((node) => node.spec.kept?.isTime && node.keptKey));
    for (const key of times)
      if (isOwn(key)) agent.slots[key.slot] = (agent.read(key) as number) + reader.shift;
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
    for (const guard of record.guards ?? []) loadGuard(this, guard);
    for (const [node, ordinal] of record.untracked ?? []) {
      const guard = match.node(node)?.guards[ordinal];
      if (guard) addUntracked(agent, guard);
    }
    for (const [node, ordinal, when] of record.resubscribe ?? []) {
      const guard = match.node(node)?.guards[ordinal];
      if (guard?.streamKey && !isAtRest(flagsIfOpen(agent, guard.host)))
        reader.schedule(agent, addResubscribe(agent, guard), when);
    }
    if (record.turn) loadWritten(this, record.turn[1]);
    if (record.written) for (const key of match.keysAt(record.written)) addWritten(agent, key);
    if (record.time ?? record.kept ?? record.claims) loadExtras(this);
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
      // A mounted agent has no serial of its own, by which the record could name it as the owner.
      const cell = agent.outer ? reader.loadCell(saved.cell, agent, key) : reader.cell(saved.cell);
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
    // If a selector's branch is running, no higher branch was ready.
    if (node.parent && isUndecided(flags) && isUndecided(agent.flagsOf(node.parent)) && this.match.isExact)
      this.loadScanned(node.parent, node.ordinal);
    if (isAtRest(flags)) return;
    if (node.memorySlot !== NO_SLOT) agent.slots[node.memorySlot] = this.memoryOf(node, details);
    if (details) this.loadDetails(node, details, index);
  }

  private postpone(node: CompiledNode): void {
    const { throttle } = this.agent.more;
    if (throttle === undefined)
      throw new DamagedData(
        `${node.info.path} of ${this.agent.label} is postponed, but the agent is not throttled.`,
      );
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
    // The node may have had no memory when it was saved.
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
    if (work && node.taskSlot !== NO_SLOT)
      this.loadWork(node, details.scripts ? { ...work, resumed: true } : work, this.liveTasks?.get(index));
    keepMessage(agent, node, details.message);
    if (wake && node.wakeSlot !== NO_SLOT) agent.slots[node.wakeSlot] = this.timer('wake', node, wake);
    for (const { node: child, retry } of failed) {
      const branch = this.match.node(child);
      if (branch?.parent !== node) continue;
      addFailed(agent, branch).retryTimer =
        retry && branch.retryAfter < Infinity ? this.timer('retry', branch, retry) : undefined;
    }
    keepCause(agent, node, frozen(cause));
    if (successor)
      (agent.more.successors ??= new SmallMap()).set(node, { ...successor, cause: frozen(successor.cause) });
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
    // If the tree no longer has this hook, the work ends at its next call. `run` work instead stays running, like a
    // node with no `run` hook.
    const gone = phase === 'run' ? undefined : doNothing;
    const own = by === 'subtree' ? undefined : typeof work === 'function' ? work : gone;
    const hook = live?.hook === runScripts || isUnwinding({ agent, owner: node }) ? runScripts : own;
    if (by !== 'subtree' && hook === undefined) return live?.cancel();

    const task = live
      ? Object.assign(live, { owner: node, hook })
      : new Task(agent, node, phase, hook, resumed || by === 'async');
    agent.slots[node.taskSlot] = task;
    if (Array.isArray(by)) reader.schedule(agent, task, by);
    if (deadline) task.more.deadline = this.timer('deadline', node, deadline);
  }

  private timer(kind: AgentTimer['kind'], node: CompiledNode, when: When): AgentTimer {
    return this.reader.schedule(this.agent, new AgentTimer(this.agent, kind, node), when);
  }
}

const frozen = (cause: Cause | undefined): Cause | undefined =>
  cause && Object.freeze({ ...cause, ...(cause.keys && { keys: Object.freeze([...cause.keys]) }) });

function doNothing(): void {}
