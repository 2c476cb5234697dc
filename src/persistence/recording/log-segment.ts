import type { Phase } from '../../index.js';
import { copyOfCause, formerIdOf, hasThrown, TableWriter } from '../../internal.js';
import type {
  AgentHandle,
  Change,
  CompiledGuard,
  CompiledNode,
  Input,
  Key,
  Store,
  Transition,
  Trigger,
  WorkResult,
  WorldAccess,
  WorldRecord,
} from '../../internal.js';
import { ValueEncoder } from '../format/values.js';
import type { Codec } from '../format/values.js';
import { GuardLog } from './guard-log.js';
import type { GuardReading } from './guard-log.js';
import { shallowCopy, Sightings } from './in-place.js';
import { Journal } from './journal.js';
import type { Entry, EntryOf, InputEntry, SavedOutcome, Target } from './log.js';

/** A snapshot of one agent or a whole world, and the log of what has happened since. */
export class LogSegment {
  readonly log: Journal;
  readonly writer: TableWriter<ValueEncoder>;
  readonly start: WorldRecord;
  private readonly guards: GuardLog;
  private readonly sightings = new Sightings();

  constructor(
    private readonly world: WorldAccess,
    /** The one agent that is recorded, unless all are. */
    private readonly only: AgentHandle | undefined,
    codec: Codec | undefined,
  ) {
    this.writer = new TableWriter(new ValueEncoder(codec));
    this.start = world.exportWorld(this.writer, only);
    this.log = new Journal(world, this.writer.values.pool);
    this.guards = new GuardLog(this.log, this.writer.values);
  }

  covers(store: Store | undefined): boolean {
    if (store !== undefined && 'isListed' in store && !store.isListed) return false;
    return store !== undefined && (this.only === undefined || store === this.only);
  }

  wrote(store: Store, key: Key, change: Change, isByTree: boolean): void {
    const cell = store.cellOf(key);
    const shared = cell && this.writer.cells.indexes.get(cell);
    const owner = cell?.owner ?? store;
    const agent = 'id' in owner && this.covers(owner) ? (owner as AgentHandle) : undefined;
    const own = agent?.keyById((cell?.key ?? key).id);
    const to: Target | undefined =
      shared ?? (agent && own && !agent.closed ? [this.idOf(agent), own.index] : undefined);
    if (to === undefined) return;
    if (isByTree && this.covers(this.world.current))
      return this.log.add(this.ownWrite(to, store, key, change));

    const { values } = this.writer;
    const where = () => `key "${key.id}" of ${owner.label}`;
    if (typeof change !== 'string') {
      const [kind, item, number, rank] = change;
      this.catchUp(item, where);
      return this.addInput({
        is: 'queue',
        to,
        change: kind,
        item: values.write(item, where),
        number: values.write(number, where),
        ...(rank !== undefined && { rank }),
      });
    }
    const value = store.read(key);
    this.catchUp(value, where);
    if (change !== 'set') {
      const copy = shallowCopy(value);
      const contents = copy ? values.write(copy, where) : values.writeCopy(value, where);
      return this.addInput({ is: change, to, value: contents });
    }
    this.addInput({
      is: 'set',
      to,
      value: hasThrown(value) ? values.writeError(value.error) : values.write(value, where),
    });
  }

  input(agent: AgentHandle, input: Input): void {
    if (!this.covers(agent) || agent.closed) return;
    const id = this.idOf(agent);
    if (input === 'spawn')
      return this.addInput({ is: 'spawn', agent: this.world.exportAgent(agent, this.writer) });
    if (input === 'share') {
      const links = agent.keys.filter((key) => agent.cellOf(key) && agent.cellOf(key)!.owner !== agent);
      return this.addInput({
        is: 'share',
        agent: id,
        cells: links.map((key) => [key.index, this.writer.cells.indexOf(agent.cellOf(key)!)]),
      });
    }
    if (typeof input === 'string') return this.addInput({ is: input, agent: id });
    if ('reload' in input) return;
    if ('writer' in input) return this.addInput({ is: 'asyncWrite', agent: id, node: input.writer.rank });
    if ('evaluation' in input) return this.addInput({ is: 'evaluation', agent: id, value: input.evaluation });
    this.addInput({ is: 'result', agent: id, node: input.node.rank, outcome: this.outcomeOf(input.result) });
  }

  visit(agent: AgentHandle, trigger: Trigger | undefined): void {
    this.log.dropHeld();
    if (!this.covers(agent) || agent.closed) return;
    const { kind = 'queue' as const, node, guard } = trigger ?? {};
    const entry: Entry = {
      is: 'visit',
      agent: this.idOf(agent),
      by: kind as EntryOf<'visit'>['by'],
      node: node?.rank ?? 0,
      guard: guard?.ordinal ?? 0,
      fresh: false,
    };
    if (kind === 'frame' || kind === 'poll') this.log.hold(entry);
    else this.log.add(entry);
  }

  event(agent: AgentHandle, node: CompiledNode, event: Transition): void {
    if (!this.covers(agent)) return;
    const entry: EntryOf<'event'> = { is: 'event', node: node.rank, state: event.state };
    if (event.outcome) entry.outcome = event.outcome;
    if ('error' in event) entry.error = this.writer.values.writeError(event.error);
    if (event.cause) entry.cause = copyOfCause(event.cause);
    this.log.add(entry);
  }

  /** Notes that a hook is being called. Returns what takes its result. */
  work(
    agent: AgentHandle,
    node: CompiledNode,
    phase: Phase,
    isRepeat: boolean,
  ): ((result: WorkResult) => void) | undefined {
    if (!this.covers(agent)) return undefined;
    const entry: EntryOf<'work'> = { is: 'work', node: node.rank, phase, outcome: 'frame' };
    this.log.hold(entry);
    return (result) => {
      entry.outcome = this.outcomeOf(result);
      if (!isRepeat || result !== 'frame') this.log.release();
    };
  }

  /** Notes that a duration is being worked out. Returns what takes the time, or the error. */
  duration(agent: AgentHandle): ((value: unknown, threw: boolean) => void) | undefined {
    if (!this.covers(agent)) return undefined;
    const { values } = this.writer;
    const entry: EntryOf<'duration'> = { is: 'duration', value: 0 };
    this.log.add(entry);
    return (value, threw) =>
      void (entry.value = threw ? values.writeError(value) : values.write(value, String));
  }

  guard(agent: AgentHandle, guard: CompiledGuard, reading: GuardReading): void {
    if (this.covers(agent)) this.guards.note(agent, guard, reading);
  }

  private idOf(agent: AgentHandle): string {
    return this.world.agents.get(agent.id) === agent ? agent.id : formerIdOf(agent);
  }

  /** A replay makes this write for itself, so nothing is encoded for it that could fail or cost much. */
  private ownWrite(to: Target, store: Store, key: Key, change: Change): EntryOf<'own'> {
    const { values } = this.writer;
    const [kind, value] = typeof change === 'string' ? [change, store.read(key)] : change;
    const entry: EntryOf<'own'> = { is: 'own', to, change: kind };
    const isSimple = !value || ['string', 'number', 'boolean'].includes(typeof value);
    if (isSimple || values.knows(value)) entry.value = values.write(value, String);
    return entry;
  }

  /** An object is stored once, so whatever has changed in it since is logged before it is used again. */
  private catchUp(value: unknown, where: () => string): void {
    if (typeof value !== 'object') return;
    const { values } = this.writer;
    for (const object of this.sightings.changesIn(value).filter((it) => values.knows(it))) {
      const contents = values.write(shallowCopy(object), where);
      this.addInput({ is: 'change', object: values.write(object, where), contents });
    }
  }

  private outcomeOf(result: WorkResult): SavedOutcome {
    return hasThrown(result) ? this.writer.values.writeError(result.error) : result;
  }

  private addInput(entry: InputEntry): void {
    if (this.covers(this.world.current)) entry.during = true;
    else this.log.dropHeld();
    this.log.add(entry);
  }
}
