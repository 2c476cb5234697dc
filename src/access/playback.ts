import type { World } from '../api/world.js';
import type { Key } from '../blackboard/keys.js';
import type { Store } from '../blackboard/store.js';
import { flagsIfOpen } from '../runtime/children.js';
import { noteAsyncWrite, resumeChanges } from '../runtime/guards/async-writes.js';
import { debounceTimerOf } from '../runtime/guards/debounce.js';
import { onPoll } from '../runtime/guards/polling.js';
import { bitsOf, guardsInUse, Reading, valueOf } from '../runtime/guards/readings.js';
import type { AgentHandle, Input, Interceptor, Trigger, WorkResult } from '../runtime/interceptor.js';
import { random } from '../runtime/random.js';
import { visit } from '../runtime/settle.js';
import { AgentTimer, wakeTimerOf } from '../runtime/timers.js';
import { taskOf } from '../runtime/work/task.js';
import { NO_SLOT } from '../tree/compiled-node.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import type { LiveAgent, WorldEngine } from '../world/agent.js';
import { readAgain } from '../world/audit.js';
import { moveToCells } from '../world/sharing.js';
import { AgentImporter, SOME_OBJECT } from './import-agent.js';
import { loadWorld } from './import-world.js';
import type { Materials } from './import-world.js';
import { recoverObject } from './weigh-again.js';
import { DamagedData, entry } from './records.js';
import type { AgentRecord, Stored, WorldRecord } from './records.js';
import type { TableReader } from './table-reader.js';
import type { TreeMatch } from './tree-match.js';

/** Times closer than this are the same. */
const TOLERANCE = 1e-6;

/** How a log names an agent that is being destroyed, once a new one has its id. */
export const formerIdOf = ({ id, serial }: AgentHandle): string => `${id}\0${serial}`;

/** A world that does only what it is told, one input or trigger at a time. A replay drives it from a log. */
export class Playback {
  readonly world: World;
  private readonly engine: WorldEngine;
  private readonly reader: TableReader;
  private readonly firstMoment: number;
  /** The latest agent with each id, destroyed or not. */
  private readonly members = new Map<string, AgentImporter>();

  constructor(
    start: WorldRecord,
    private readonly materials: Materials,
  ) {
    const { world, reader, importers } = loadWorld(start, materials, { clock: 'manual' });
    this.world = world;
    this.engine = world.engine;
    this.reader = reader;
    this.firstMoment = world.engine.clock.lastTick;
    for (const importer of importers) this.members.set(importer.agent.id, importer);
    // The engine stays busy for good, so that nothing settles unasked.
  }

  get time(): number {
    return this.engine.clock.time;
  }

  /** The agent that is being settled. */
  get current(): AgentHandle | undefined {
    return this.engine.current;
  }

  /** Has an interceptor stand in for the outside world, and gets back the objects that guards had returned. */
  begin(interceptor: Interceptor): void {
    this.engine.replayWith(interceptor);
    for (const { agent } of this.members.values()) {
      for (const guard of guardsInUse(agent))
        if (valueOf(agent, guard) === SOME_OBJECT && !(bitsOf(agent, guard) & Reading.Outdated))
          recoverObject(agent, guard);
    }
  }

  agent(id: string): AgentHandle {
    return this.member(id).agent;
  }

  /** The agent's tree, matched with the recorded one. */
  match(agent: string | AgentHandle): TreeMatch {
    if (typeof agent === 'string') return this.member(agent).match;
    return (this.members.get(formerIdOf(agent)) ?? this.member(agent.id)).match;
  }

  value(stored: Stored): unknown {
    return this.reader.value(stored);
  }

  /** The store and key of a shared key, or of one agent's. The key is missing if the tree no longer has it. */
  key(target: number | readonly [agent: string, key: number]): [Store, Key | undefined] {
    if (typeof target !== 'number')
      return [this.agent(target[0]), entry(this.match(target[0]).keys, target[1], 'key')];
    const cell = this.reader.cell(target);
    // A key that was first shared during the recording has been the owner's own until now.
    cell.owner.link(cell.key, cell);
    return [cell.owner, cell.key];
  }

  spawn(record: AgentRecord): void {
    const earlier = this.members.get(record.id);
    // One that had finished and left the list has been started again.
    const known = earlier?.agent.serial === record.serial ? (earlier.agent as LiveAgent) : undefined;
    if (earlier && !known && !earlier.agent.closed) this.members.set(formerIdOf(earlier.agent), earlier);
    const agent = known ?? this.reader.blankAgent(record, this.materials.self?.(record.id));
    const importer = new AgentImporter(agent, record, this.reader);
    importer.loadKeys();
    importer.loadNodes();
    if (!known) this.engine.agents.add(agent);
    else if (!known.isListed) known.relist();
    this.members.set(agent.id, importer);
  }

  tell(
    id: string,
    input: Exclude<Input, 'spawn' | 'share' | { result: unknown } | { reload: unknown }>,
  ): void {
    const agent = this.live(id);
    if (agent.closed) return;
    if (input === 'random') random(agent);
    else if (input === 'turn') agent.extras?.turn?.releaseChanges();
    else if (input === 'microtasks') resumeChanges(agent);
    else if (typeof input === 'string') void agent[input]();
    else if ('writer' in input) noteAsyncWrite(agent, input.writer);
    else agent.evaluation = input.evaluation;
  }

  share(id: string, links: readonly (readonly [key: number, cell: number])[]): void {
    const { agent, match } = this.member(id);
    const cells = links.flatMap(([key, cell]) =>
      match.keys[key] ? [[match.keys[key], this.reader.cell(cell)] as const] : [],
    );
    if (!agent.closed) moveToCells(agent, new Map(cells));
  }

  /** Ends the Promise or Observable of a node's work. */
  deliver(id: string, node: CompiledNode, result: WorkResult): void {
    const agent = this.live(id);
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

  /** Drops the timers that are due before a time, and returns the first that should have left a trace. */
  takeOverdue(time: number): { due: number; agent: AgentHandle; node: CompiledNode } | undefined {
    const { timers } = this.engine.clock;
    for (let due = timers.nextDue; due < time - TOLERANCE; due = timers.nextDue) {
      const timer = timers.takeNext();
      // Turns and polls are logged only if they change something.
      if (timer instanceof AgentTimer && timer.kind !== 'recheck' && timer.kind !== 'resubscribe')
        return { due, agent: timer.agent, node: timer.node };
    }
    return undefined;
  }

  /** Notes that what comes next is no consequence of what went before (R7). */
  beginImpulse(): void {
    this.engine.clock.impulse++;
  }

  /** Has an agent do whatever it has waiting. */
  serve(id: string): void {
    this.live(id).serve();
  }

  /** Fires a trigger. If the agent is not waiting for it now, returns when it is: `Infinity` for never. */
  fire(id: string, trigger: Trigger): number | undefined {
    const agent = this.live(id);
    const { timers, time, skippedTo } = this.engine.clock;
    if (trigger.kind === 'poll') return void visit(agent, onPoll, undefined);
    if (trigger.kind === 'audit') return void (trigger.guard && readAgain(agent, trigger.guard));
    const waiter = waiterOf(agent, trigger);
    if (!(waiter instanceof AgentTimer)) return waiter?.list ? void agent.onFrame(waiter) : Infinity;
    const due = waiter.ticket >= 0 ? timers.dueOf(waiter) : Infinity;
    const isDue = Math.abs(due - time) < TOLERANCE || (due < time && time === skippedTo);
    // When a guard is polled has no effect of its own.
    if (!waiter.list && trigger.kind !== 'recheck' && !isDue) return due;
    timers.remove(waiter);
    return void waiter.onTimer();
  }

  /** Delivers what has been held back for observers. */
  flush(): void {
    this.engine.drain();
  }

  private live(id: string): LiveAgent {
    return this.member(id).agent as LiveAgent;
  }

  private member(id: string): AgentImporter {
    const member = this.members.get(id);
    if (member === undefined) throw new DamagedData(`it has no agent "${id}".`);
    return member;
  }
}

function waiterOf(agent: LiveAgent, { kind, node, guard }: Trigger) {
  if (kind === 'throttle') return agent.extras?.throttle?.timer;
  if (kind === 'retry') return agent.extras?.failed?.get(node)?.retryTimer;
  if (kind === 'recheck') return guard && agent.extras?.recheckTimers?.get(guard);
  if (kind === 'debounce') return guard && debounceTimerOf(agent, guard);
  if (flagsIfOpen(agent, node) === 0) return undefined;
  if (kind === 'wake') return node.wakeSlot === NO_SLOT ? undefined : wakeTimerOf(agent, node);
  return kind === 'frame' ? taskOf(agent, node) : taskOf(agent, node)?.control?.deadline;
}
