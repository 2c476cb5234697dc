import { Alarm, Ending, hasThrown, NEXT_FRAME, outcomeOf, Stage, STATES, Task } from '../../internal.js';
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
import { saveAgent, structuredCause } from '../snapshot/save-agent.js';
import { saveWorld } from '../snapshot/world.js';
import { Writer } from '../snapshot/writer.js';
import { GuardLog } from './guard-log.js';
import type { Reading } from './guard-log.js';
import { shallowCopy, Sightings } from './in-place.js';
import { Journal } from './journal.js';
import type { Entry, EntryOf, InputEntry, SavedOutcome, Target } from './log.js';

/** A snapshot of one agent or a whole world, and the log of what has happened since. */
export class Tape {
  readonly log: Journal;
  readonly writer: Writer<ValueEncoder>;
  readonly start: SavedWorld;
  private readonly guards: GuardLog;
  private readonly sightings = new Sightings();

  constructor(
    private readonly engine: Engine,
    /** The one agent that is recorded, unless all are. */
    private readonly only: AgentState | undefined,
    codec: Codec | undefined,
  ) {
    this.writer = new Writer(new ValueEncoder(codec));
    this.start = only
      ? saveWorld(engine, [only], [], this.writer)
      : saveWorld(engine, [...engine.agents.byId.values()], [...engine.boards], this.writer);
    this.log = new Journal(engine.clock, this.writer.values.pool);
    this.guards = new GuardLog(this.log, this.writer.values);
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
    if (this.isOwnDoing) return this.log.add(this.ownWrite(to, store, key, change));

    const { values } = this.writer;
    const where = () => `key "${key.id}" of ${owner.label}`;
    if (typeof change !== 'string') {
      const [kind, item, number] = change;
      this.catchUp(item, where);
      return this.addInput({
        is: 'queue',
        to,
        change: kind,
        item: values.write(item, where),
        number: values.write(number, where),
      });
    }
    const value = store.read(key);
    this.catchUp(value, where);
    if (change === 'touch') {
      const copy = shallowCopy(value);
      const contents = copy ? values.write(copy, where) : values.writeCopy(value, where);
      return this.addInput({ is: 'touch', to, value: contents });
    }
    this.addInput({
      is: 'set',
      to,
      value: hasThrown(value) ? values.writeError(value.error) : values.write(value, where),
    });
  }

  input(agent: AgentState, input: Input): void {
    if (!this.covers(agent) || this.isOwnDoing || agent.closed) return;
    const { id } = agent;
    if (input === 'spawn') return this.addInput({ is: 'spawn', agent: saveAgent(agent, this.writer) });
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
    this.log.dropHeld();
    if (!this.covers(agent) || agent.closed) return;
    const [kind, node, guard] =
      by instanceof Alarm
        ? addressOf(by)
        : [by ? ('frame' as const) : ('mail' as const), by?.place.index ?? 0, 0];
    const entry: Entry = { is: 'visit', agent: agent.id, by: kind, node, guard, fresh: false };
    if (kind === 'frame' || kind === 'poll') this.log.hold(entry);
    else this.log.add(entry);
  }

  event(agent: AgentState, place: Place, stage: Stage): void {
    if (!this.covers(agent)) return;
    const entry: EntryOf<'event'> = { is: 'event', node: place.index, state: STATES[stage]! };
    if (stage === Stage.Done) {
      entry.outcome = outcomeOf(agent.word(place));
      const errors = agent.extras?.errors;
      if (errors?.has(place)) entry.error = this.writer.values.writeError(errors.get(place));
    }
    const { cause } = this.engine;
    if (cause && stage !== Stage.Running) entry.cause = structuredCause(cause);
    this.log.add(entry);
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
    this.log.hold(entry);
    return (result) => {
      entry.outcome = this.outcomeOf(result);
      if (!isRepeat || result !== NEXT_FRAME) this.log.release();
    };
  }

  /** Notes that a duration is being worked out. Returns what takes the time, or the error. */
  duration(agent: AgentState): ((value: unknown, threw: boolean) => void) | undefined {
    if (!this.covers(agent)) return undefined;
    const { values } = this.writer;
    const entry: EntryOf<'duration'> = { is: 'duration', value: 0 };
    this.log.add(entry);
    return (value, threw) =>
      void (entry.value = threw ? values.writeError(value) : values.write(value, String));
  }

  guard(agent: AgentState, site: Site, reading: Reading): void {
    if (this.covers(agent)) this.guards.note(agent, site, reading);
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

  private get isOwnDoing(): boolean {
    return this.engine.isDeciding && this.covers(this.engine.current);
  }

  private outcomeOf(result: WorkResult): SavedOutcome {
    if (result.thrown) return this.writer.values.writeError(result.thrown.error);
    if (result.ending === Ending.None) return result === NEXT_FRAME ? 'frame' : 'waiting';
    return result.ending === Ending.Success ? 'success' : 'failure';
  }

  private addInput(entry: InputEntry): void {
    if (this.covers(this.engine.current)) entry.during = true;
    else this.log.dropHeld();
    this.log.add(entry);
  }
}
