import type { LifecycleEvent, NodeInfo } from '../api/events.js';
import type { World } from '../api/world.js';
import type { Key } from '../blackboard/keys.js';
import type { Store } from '../blackboard/store.js';
import { flagsIfOpen } from '../runtime/children.js';
import { tellAll } from '../runtime/events.js';
import { Flag, STATE_NUMBERS } from '../runtime/flags.js';
import { noteAsyncWrite, resumeChanges } from '../runtime/guards/async-writes.js';
import { onPoll } from '../runtime/guards/polling.js';
import type { AgentHandle, Input, Interceptor, Trigger, WorkResult } from '../runtime/interceptor.js';
import { random } from '../runtime/random.js';
import { visit } from '../runtime/settle.js';
import { AgentTimer } from '../runtime/timers.js';
import { WakeJob } from '../runtime/wake-last.js';
import { taskOf } from '../runtime/work/task.js';
import { isRecord } from '../support/values.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import type { CompiledTree } from '../tree/compiled-tree.js';
import type { LiveAgent } from '../world/agent.js';
import type { WorldEngine } from '../world/world-engine.js';
import { readAgain } from '../world/audit.js';
import { reset } from '../world/reset.js';
import { moveToCells } from '../world/sharing.js';
import { AgentImporter } from './import-agent.js';
import { loadInto, loadWorld } from './import-world.js';
import type { ImportInputs } from './import-world.js';
import { recoverGuards } from './reevaluate.js';
import { DamagedData, entry } from './records.js';
import type { AgentRecord, Stored, Tables, WorldRecord } from './records.js';
import { loadPostponed } from './postponed-changes.js';
import type { PostponedRecord } from './postponed-changes.js';
import { RecordedReloads } from './recorded-reloads.js';
import type { ReloadRecord } from './recorded-reloads.js';
import type { TableReader } from './table-reader.js';
import type { TreeMatch } from './tree-match.js';
import { waiterOf } from './waiter.js';

/** Times closer than this are the same. */
const TOLERANCE = 1e-6;

/** The snapshot at the start of a recording's segment. */
export interface PlaybackStart {
  readonly world: WorldRecord;
  readonly reloads?: readonly ReloadRecord[];
  readonly postponed?: readonly PostponedRecord[];
  /** The tables, with their pool already decoded. */
  readonly tables: Tables;
  /** For each tree in the tables, the one that is to run in its place. */
  readonly trees: readonly CompiledTree[];
}

/** Which of an agent's nodes and keys the numbers in a log stand for. */
type LogMatch = Pick<TreeMatch, 'node' | 'keys' | 'pathOf'>;

/** A world that runs nothing by itself. A replay drives it from a log, one input or trigger at a time. */
export class Playback {
  readonly world: World;
  private readonly engine: WorldEngine;
  private reader!: TableReader;
  private reloads!: RecordedReloads;
  private firstMoment = 0;
  /** By serial, destroyed or not. */
  private readonly members = new Map<number, { agent: LiveAgent; match: LogMatch }>();

  constructor(
    private start: PlaybackStart,
    private readonly self: ImportInputs['self'],
  ) {
    const { world, ...loaded } = loadWorld(start.world, this.prepare(), { clock: 'manual' });
    this.world = world;
    this.engine = world.engine;
    // The engine stays busy permanently, so that agents are processed only when the replay asks.
    this.adopt(loaded);
  }

  get time(): number {
    return this.engine.clock.time;
  }

  /** The agent that is being settled. */
  get current(): AgentHandle | undefined {
    return this.engine.current;
  }

  /** Installs the interceptor that replaces user code and outside input. */
  begin(interceptor: Interceptor): void {
    this.engine.replayWith(interceptor);
    for (const { agent } of this.members.values()) recoverGuards(agent);
  }

  /** Replaces the world's state with a later snapshot. Its agents and boards stay the same objects. */
  load(start: PlaybackStart): void {
    this.start = start;
    this.adopt(loadInto(this.engine, start.world, this.prepare()));
    for (const { agent } of this.members.values()) recoverGuards(agent);
  }

  agent(serial: number): AgentHandle {
    return this.live(serial);
  }

  /** The agent's tree, matched with the recorded one. */
  match(serial: number): LogMatch {
    return this.member(serial).match;
  }

  /** Tells an agent to move to one of the trees in the tables. */
  reload(serial: number, tree: number): void {
    this.reloads.begin(this.live(serial), tree);
  }

  /** Updates an agent's match after a reload. A variant has its original's nodes and ranks, and may have more keys. */
  rematch(record: AgentRecord, original: number): void {
    const { reader } = this;
    const member = this.member(record.serial);
    const { agent } = member;
    const match = reader.match(original);
    const keys =
      record.tree === original && agent.tree === match.tree
        ? match.keys
        : entry(this.start.tables.trees, record.tree, 'tree').keys.map((id) => agent.keyById(id));
    const { nodes } = agent.tree;
    member.match = {
      node: (at) => nodes[match.node(at)?.rank ?? -1],
      keys,
      pathOf: (at) => match.pathOf(at),
    };
    // This record may be the first to refer to a queue as a cell, as later entries will.
    for (const [at, saved] of record.keys.entries())
      if (isRecord(saved) && 'cell' in saved && keys[at])
        reader.cells[saved.cell] ??= agent.promote(keys[at]);
  }

  value(stored: Stored): unknown {
    return this.reader.value(stored);
  }

  /** The store and key of a shared key, or of one agent's. The key is missing if the tree no longer has it. */
  key(target: number | readonly [agent: number, key: number]): [Store, Key | undefined] {
    if (typeof target !== 'number')
      return [this.agent(target[0]), entry(this.match(target[0]).keys, target[1], 'key')];
    const cell = this.reader.cell(target);
    // A key that was first shared during the recording is not linked to its cell yet.
    cell.owner.link(cell.key, cell);
    return [cell.owner, cell.key];
  }

  spawn(record: AgentRecord, reload?: ReloadRecord, postponed: readonly PostponedRecord[] = []): void {
    const { reader } = this;
    if (reload) this.reloads.prepare(reload);
    // A known serial means that an agent which had finished was started again, perhaps after a reload.
    const known = this.members.get(record.serial)?.agent;
    const agent = known ?? reader.blankAgent(record, this.self?.(record.id));
    const importer = new AgentImporter(agent, record, reader);
    if (agent.tree !== importer.match.tree) agent.switchTo(importer.match.tree);
    importer.loadKeys();
    importer.loadNodes();
    reader.setTimers();
    if (!known) this.engine.agents.add(agent);
    else if (!known.isListed) known.relist();
    this.members.set(agent.serial, { agent, match: importer.match });
    if (reload) this.reloads.resume(agent, reload);
    for (const change of postponed) loadPostponed(agent, importer.match, change);
    recoverGuards(agent);
  }

  tell(
    serial: number,
    input: Exclude<Input, 'spawn' | 'share' | { result: unknown } | { reload: unknown }>,
  ): void {
    const agent = this.live(serial);
    if (agent.closed) return;
    if (input === 'random') random(agent);
    else if (input === 'turn') agent.extras?.turn?.releaseChanges();
    else if (input === 'microtasks') resumeChanges(agent);
    // The writes and the start that followed the reset have their own log entries.
    else if (input === 'reset') reset(agent, {}, () => {});
    else if (typeof input === 'string') void agent[input]();
    else if ('writer' in input) noteAsyncWrite(agent, input.writer);
    else if ('script' in input) agent.update(input.script, 0, Flag.HasScript);
    else if ('timeScale' in input) agent.timeScale = input.timeScale;
    else agent.evaluation = input.evaluation;
  }

  /** Gives listeners an event of a node that the agent had mounted. */
  announce(serial: number, info: NodeInfo, event: Omit<LifecycleEvent, 'agentId' | 'node' | 'time'>): void {
    const agent = this.live(serial);
    const whole = { agentId: agent.id, node: info, time: this.time, ...event };
    tellAll(agent, { info } as CompiledNode, 1 << STATE_NUMBERS[event.state], whole);
  }

  share(serial: number, links: readonly (readonly [key: number, cell: number])[]): void {
    const { agent, match } = this.member(serial);
    const cells = links.flatMap(([key, cell]) =>
      match.keys[key] ? [[match.keys[key], this.reader.cell(cell)] as const] : [],
    );
    if (!agent.closed) moveToCells(agent, new Map(cells));
  }

  /** Ends the Promise or Observable of a node's work. */
  deliver(serial: number, node: CompiledNode, result: WorkResult): void {
    const agent = this.live(serial);
    const task = flagsIfOpen(agent, node) === 0 ? undefined : taskOf(agent, node);
    if (task) agent.onResult(task, result);
  }

  /** `moment` and `tick` count from the start of the recording. */
  setTime({ time, moment, tick, late }: { time: number; moment: number; tick: number; late?: true }): void {
    const { clock } = this.engine;
    if (late) clock.skippedTo = time;
    clock.time = time;
    clock.moment = this.firstMoment + 1 + moment;
    clock.lastTick = tick === 0 ? this.firstMoment : this.firstMoment + 1 + tick;
  }

  /** Drops the timers that are due before a time, and returns the first whose firing would have been logged. */
  takeOverdue(time: number): { due: number; agent: AgentHandle; node: CompiledNode } | undefined {
    const { timers } = this.engine.clock;
    // A snapshot that was taken after a stall may begin with timers that are late.
    if (time === this.time) return undefined;
    for (let due = timers.nextDue; due < time - TOLERANCE; due = timers.nextDue) {
      const timer = timers.takeNext();
      // Turns and polls are logged only if they change something.
      if (timer instanceof AgentTimer && timer.kind !== 'recheck' && timer.kind !== 'resubscribe')
        return { due, agent: timer.agent, node: timer.node };
    }
    return undefined;
  }

  /** Marks the next visit as not caused by an earlier one (R7). */
  beginImpulse(): void {
    this.engine.clock.impulse++;
  }

  /** Processes an agent's queued work. */
  serve(serial: number): void {
    this.live(serial).serve();
  }

  /** Fires a trigger. If it is not due now, returns its due time instead, or `Infinity` if it is not set. */
  fire(serial: number, trigger: Trigger): number | undefined {
    const agent = this.live(serial);
    const { timers, time, skippedTo } = this.engine.clock;
    if (trigger.kind === 'poll') return void visit(agent, onPoll, undefined);
    if (trigger.kind === 'audit') return void (trigger.guard && readAgain(agent, trigger.guard));
    const waiter = waiterOf(agent, trigger);
    if (!(waiter instanceof AgentTimer)) return waiter?.list ? void agent.onFrame(waiter) : Infinity;
    const due = waiter.handle >= 0 ? timers.dueOf(waiter) : Infinity;
    const mayBeLate = time === skippedTo || time === this.start.world.time;
    const isDue = Math.abs(due - time) < TOLERANCE || (due < time && mayBeLate);
    // The exact time of a poll does not matter, so it is not compared.
    if (!waiter.list && !(waiter instanceof WakeJob) && trigger.kind !== 'recheck' && !isDue) return due;
    timers.remove(waiter);
    return void waiter.onTimer();
  }

  /** Delivers the notifications that are queued for observers. */
  flush(): void {
    this.engine.drain();
  }

  private prepare(): ImportInputs {
    const { tables, trees, reloads = [] } = this.start;
    this.reloads = new RecordedReloads(trees);
    for (const reload of reloads) this.reloads.prepare(reload);
    return {
      tables: { ...tables, trees: tables.trees.map((shape, at) => ({ ...shape, name: String(at) })) },
      trees: this.reloads.byPosition,
      self: this.self,
    };
  }

  private adopt({ reader, importers }: { reader: TableReader; importers: AgentImporter[] }): void {
    this.reader = reader;
    this.firstMoment = this.engine.clock.lastTick;
    this.members.clear();
    for (const { agent, match } of importers)
      this.members.set(agent.serial, { agent: agent as LiveAgent, match });
    for (const reload of this.start.reloads ?? []) this.reloads.resume(this.live(reload.agent), reload);
    for (const change of this.start.postponed ?? [])
      loadPostponed(this.live(change.agent), this.match(change.agent), change);
  }

  private live(serial: number): LiveAgent {
    return this.member(serial).agent;
  }

  private member(serial: number) {
    const member = this.members.get(serial);
    if (member === undefined) throw new DamagedData(`it has no agent ${serial}.`);
    return member;
  }
}
