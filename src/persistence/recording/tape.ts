import {
  Alarm,
  Ending,
  hasRead,
  hasThrown,
  NEXT_FRAME,
  outcomeOf,
  Reads,
  Source,
  Stage,
  STATES,
  Task,
} from '../../internal.js';
import type {
  AgentState,
  Change,
  Engine,
  Input,
  Key,
  Place,
  Site,
  Store,
  WorkResult,
} from '../../internal.js';
import type { SavedWorld } from '../format/schema.js';
import { ValueEncoder } from '../format/values.js';
import type { Codec } from '../format/values.js';
import { addressOf } from '../snapshot/alarm-kinds.js';
import { saveAgent } from '../snapshot/save-agent.js';
import { saveWorld } from '../snapshot/world.js';
import { Writer } from '../snapshot/writer.js';
import type { Entry, EntryOf, InputEntry, SavedOutcome, Target } from './log.js';

/** What an entry takes in memory, roughly, besides its values. */
const ENTRY_BYTES = 96;

/** What a guard returned or threw, and what it read. */
export interface Reading {
  readonly value: unknown;
  readonly threw: boolean;
  readonly mask: number;
  readonly isBlind: boolean;
}

/** A snapshot of one agent or a whole world, and the log of what has happened since. */
export class Tape {
  readonly log: Entry[] = [];
  readonly writer: Writer<ValueEncoder>;
  readonly start: SavedWorld;
  /** The size of the log and its values. */
  bytes = 0;
  /** How much of the log is of calls that have returned. */
  settledLength = 0;
  private pooled: number;
  /** Entries that are written only if something follows them: a frame that changes nothing leaves no trace. */
  private held: Entry[] = [];
  private readonly firstMoment: number;
  private last = { time: -1, moment: 0, tick: 0, impulse: 0 };
  /** The latest logged reading of each guard that a replay cannot work out for itself. */
  private readonly readings = new WeakMap<AgentState, Map<Site, Reading>>();

  constructor(
    private readonly engine: Engine,
    /** The one agent that is recorded, unless all are. */
    private readonly only: AgentState | undefined,
    codec: Codec | undefined,
  ) {
    this.writer = new Writer(new ValueEncoder(codec));
    this.start = only
      ? saveWorld(engine, [only], [], this.writer)
      : saveWorld(engine, [...engine.agents.values()], [...engine.boards], this.writer);
    this.firstMoment = engine.clock.moment;
    this.pooled = this.writer.values.pool.length;
  }

  covers(store: Store | undefined): boolean {
    return store !== undefined && (this.only === undefined || store === this.only);
  }

  wrote(store: Store, key: Key, change: Change): void {
    const cell = store.cellOf(key);
    const shared = cell && this.writer.cells.indexes.get(cell);
    const owner = cell?.owner ?? store;
    const agent = 'id' in owner && this.covers(owner) ? (owner as AgentState) : undefined;
    const own = agent?.keyById((cell?.key ?? key).id);
    const to: Target | undefined =
      shared ?? (agent && own && !agent.closed ? [agent.id, own.index] : undefined);
    if (to === undefined) return;
    if (this.isOwnDoing) return this.add({ is: 'own' });

    const { values } = this.writer;
    const where = () => `key "${key.id}" of ${owner.label}`;
    if (typeof change !== 'string') {
      const [kind, item, number] = change;
      return this.addInput({
        is: 'queue',
        to,
        change: kind,
        item: values.write(item, where),
        number: values.write(number, where),
      });
    }
    const value = store.read(key);
    if (change === 'touch') return this.addInput({ is: 'touch', to, value: values.writeCopy(value, where) });
    this.addInput({
      is: 'set',
      to,
      value: hasThrown(value) ? values.writeError(value.error) : values.write(value, where),
    });
  }

  input(agent: AgentState, input: Input): void {
    if (!this.covers(agent) || this.isOwnDoing || agent.closed) return;
    const { id } = agent;
    if (input === 'spawn')
      return this.addInput({ is: 'spawn', agent: saveAgent(agent, this.writer) }, 40 * agent.keys.length);
    if (input === 'share') {
      const links = agent.keys.filter((key) => agent.cellOf(key) && agent.cellOf(key)!.owner !== agent);
      return this.addInput({
        is: 'share',
        agent: id,
        cells: links.map((key) => [key.index, this.writer.cells.indexOf(agent.cellOf(key)!)]),
      });
    }
    if (typeof input === 'string') return this.addInput({ is: input, agent: id });
    if ('evaluation' in input) return this.addInput({ is: 'evaluation', agent: id, value: input.evaluation });
    if (input.task.isAwaited)
      this.addInput({
        is: 'result',
        agent: id,
        node: input.task.place.index,
        outcome: this.outcomeOf(input),
      });
  }

  visit(agent: AgentState, by: Alarm | Task | undefined): void {
    this.held = [];
    if (!this.covers(agent) || agent.closed) return;
    const [kind, node, guard] =
      by instanceof Alarm
        ? addressOf(by)
        : [by ? ('frame' as const) : ('mail' as const), by?.place.index ?? 0, 0];
    const entry: Entry = { is: 'visit', agent: agent.id, by: kind, node, guard, fresh: false };
    if (kind === 'frame' || kind === 'poll') this.held.push(entry);
    else this.add(entry);
  }

  event(agent: AgentState, place: Place, stage: Stage): void {
    if (!this.covers(agent)) return;
    const entry: EntryOf<'event'> = { is: 'event', node: place.index, state: STATES[stage]! };
    if (stage === Stage.Done) entry.outcome = outcomeOf(agent.word(place));
    this.add(entry);
  }

  /** Notes that a hook is being called. Returns what takes its result. */
  work(task: Task): ((result: WorkResult) => void) | undefined {
    if (!this.covers(task.agent)) return undefined;
    const entry: EntryOf<'work'> = {
      is: 'work',
      node: task.place.index,
      phase: task.phase,
      outcome: 'frame',
    };
    const isRepeat = task.list !== undefined;
    this.held.push(entry);
    return (result) => {
      entry.outcome = this.outcomeOf(result);
      if (!isRepeat || result !== NEXT_FRAME) this.add();
    };
  }

  /** Notes that a duration is being worked out. Returns what takes the time, or the error. */
  duration(agent: AgentState): ((value: unknown, threw: boolean) => void) | undefined {
    if (!this.covers(agent)) return undefined;
    const { values } = this.writer;
    const entry: EntryOf<'duration'> = { is: 'duration', value: 0 };
    this.add(entry);
    return (value, threw) =>
      void (entry.value = threw ? values.writeError(value) : values.write(value, String));
  }

  /** A replay reads a guard for itself, unless the guard has shown that it depends on more than keys. */
  guard(agent: AgentState, site: Site, reading: Reading): void {
    const { source } = site.spec;
    if (!this.covers(agent) || source === Source.Stream || source === Source.Derive) return;
    const { value, threw, mask, isBlind } = reading;
    const before = agent.slots[site.value];
    const last = this.readings.get(agent)?.get(site);
    if (last === undefined) {
      const hasDrifted =
        !(agent.int(site.reads) & Reads.Stale) &&
        !threw &&
        !Object.is(value, before) &&
        (typeof value !== 'object' || !value || !before);
      if (source !== Source.Poll && !isBlind && !hasDrifted) return;
    } else if (
      Object.is(last.value, value) &&
      last.mask === mask &&
      last.isBlind === isBlind &&
      !(mask & Reads.More)
    )
      return;
    this.readings.set(agent, (this.readings.get(agent) ?? new Map()).set(site, reading));

    const reads = agent.keys.filter((key) => hasRead(agent, site, key, mask)).map((key) => key.index);
    const { place } = site;
    const stored = threw ? this.writer.values.writeError(value) : this.guardValue(value, before);
    this.add({
      is: 'guard',
      node: place.index,
      guard: place.sites.indexOf(site),
      value: stored,
      reads,
      blind: isBlind,
    });
  }

  private guardValue(value: unknown, before: unknown): EntryOf<'guard'>['value'] {
    const { values } = this.writer;
    if (values.knows(value)) return values.write(value, String);
    if (value && typeof value === 'object' && value === before) return ['same'];
    try {
      return values.writeCopy(value, String);
    } catch {
      return ['object'];
    }
  }

  private get isOwnDoing(): boolean {
    return this.engine.isDeciding && this.covers(this.engine.current);
  }

  private outcomeOf(result: WorkResult): SavedOutcome {
    if (result.thrown) return this.writer.values.writeError(result.thrown.error);
    if (result.ending === Ending.None) return result === NEXT_FRAME ? 'frame' : 'waiting';
    return result.ending === Ending.Success ? 'success' : 'failure';
  }

  private addInput(entry: InputEntry, extraBytes = 0): void {
    if (this.covers(this.engine.current)) entry.during = true;
    else this.held = [];
    this.bytes += extraBytes;
    this.add(entry);
  }

  private add(entry?: Entry): void {
    const { clock } = this.engine;
    const { last, log } = this;
    const length = log.length;
    const time = clock.now;
    const moment = clock.moment - this.firstMoment;
    const tick = Math.max(clock.lastTick - this.firstMoment, 0);
    if (time !== last.time || moment !== last.moment || tick !== last.tick) {
      log.push({ is: 'time', time, moment, tick });
      this.last = { time, moment, tick, impulse: last.impulse };
    }
    if (this.held.length > 0) log.push(...this.held.splice(0));
    if (entry) log.push(entry);
    for (let at = length; at < log.length; at++) {
      const added = log[at]!;
      if (added.is !== 'visit') continue;
      added.fresh = clock.impulse !== this.last.impulse;
      this.last.impulse = clock.impulse;
    }
    this.bytes += ENTRY_BYTES * (log.length - length);
    const { pool } = this.writer.values;
    // An encoded value takes about four times its JSON in memory.
    while (this.pooled < pool.length) this.bytes += 4 * JSON.stringify(pool[this.pooled++]).length;
    if (entry && 'value' in entry && typeof entry.value === 'string') this.bytes += entry.value.length;
    if (entry && 'item' in entry && typeof entry.item === 'string') this.bytes += entry.item.length;
  }
}
