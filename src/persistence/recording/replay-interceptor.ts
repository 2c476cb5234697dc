import { readError, Source, Thrown } from '../../internal.js';
import type {
  AgentHandle,
  Change,
  CompiledGuard,
  CompiledNode,
  GuardResult,
  HookCall,
  Interceptor,
  Key,
  Playback,
  Store,
  Stored,
  Transition,
  WorkResult,
} from '../../internal.js';
import { Divergence } from './divergence.js';
import { eventOf, isError, isInput, resultOf, tokenOf } from './log.js';
import type { Entry, EntryOf } from './log.js';
import { applyInput } from './replay-inputs.js';

/** Marks an unrecorded guard value that is the same object as the guard's previous value. */
const SAME = Symbol('same');

/** Supplies recorded results in place of user code, and checks the tree's behavior against the log. */
export class ReplayInterceptor implements Interceptor {
  divergence: Divergence | undefined;
  /** The agent of the latest visit in the log. */
  visited: AgentHandle | undefined;
  /** The last logged result of each guard that reads state outside the blackboard. */
  private known = new WeakMap<AgentHandle, Map<CompiledGuard, GuardResult>>();
  private log: Iterator<Entry> = [].values();
  /** The entries that have been read, and not yet played. */
  private readonly ahead: Entry[] = [];

  constructor(
    private readonly playback: Playback,
    private readonly hasOlderLaws: boolean,
  ) {}

  get next(): Entry | undefined {
    return this.divergence ? undefined : this.peek(0);
  }

  /** Moves on from the `next` entry. */
  advance(): void {
    this.ahead.shift();
  }

  /** Calls `load` to load a segment's snapshot, then switches to that segment's log. */
  begin(log: Iterable<Entry>, load: () => void): void {
    this.known = new WeakMap();
    this.visited = undefined;
    // The log is set afterwards, so that guards evaluated during loading consume no entries.
    load();
    this.log = log[Symbol.iterator]();
  }

  event(agent: AgentHandle, node: CompiledNode, to: Transition): void {
    const fits = (e: EntryOf<'event'>) => this.isAt(agent, e, node) && (e.outcome ?? e.state) === to;
    if (!this.take('event', fits)) this.diverge(agent, node, describeEvent(node.info.path, eventOf(0, to)));
  }

  work({ agent, owner: node, phase }: HookCall): WorkResult {
    const entry = this.take('work', (e) => this.isAt(agent, e, node) && e.phase === phase);
    if (!entry) this.diverge(agent, node, `the ${phase} work of ${node.info.path}`);
    this.flushed();
    return entry ? resultOf(entry.outcome) : 'waiting';
  }

  duration(agent: AgentHandle, node: CompiledNode): number {
    const entry = this.take('duration', () => true);
    if (!entry) this.diverge(agent, node, 'a duration function is called');
    this.flushed();
    if (isError(entry?.value)) throw readError(entry.value);
    return entry ? (this.playback.value(entry.value as Stored) as number) : Infinity;
  }

  recall(agent: AgentHandle, guard: CompiledGuard, last: GuardResult): GuardResult | undefined {
    // The log may hold guard results that this release does not ask for, so look ahead for the right one.
    for (let at = 0, entry; (entry = this.peek(at))?.is === 'guard'; at++) {
      if (!this.isAt(agent, entry, guard.node) || entry.guard !== guard.ordinal) continue;
      this.readGuardEntries(at + 1);
      break;
    }
    const known = this.known.get(agent)?.get(guard);
    if (known) return known.value === SAME ? { ...known, value: last.value || {} } : known;
    // No result has been logged yet, so the one in the snapshot still holds.
    const { source, isExternal } = guard.definition;
    if (isExternal) return last;
    const isOutside = source === Source.Poll || (last.isUntracked && source !== Source.Stream);
    return isOutside ? { ...last, isUntracked: true } : undefined;
  }

  moved(agent: AgentHandle): void {
    const entry = this.take('moved', (e) => e.agent.serial === agent.serial);
    if (!entry) return this.diverge(agent, undefined, 'a reload moves the agent');
    this.playback.rematch(entry.agent, entry.original);
    // What `migrate` wrote comes next.
    this.flushed();
  }

  wrote(store: Store, _key: Key, _change: Change, isByTree: boolean): void {
    if (isByTree && !this.take('own', () => true))
      this.diverge(this.playback.current!, undefined, `the tree writes a key of ${store.label}`);
  }

  /** Applies the inputs that hooks and observers made at this point. */
  flushed(): void {
    if (this.playback.current === undefined) return;
    for (let entry = this.next; entry && 'during' in entry && entry.during; entry = this.next) {
      this.advance();
      if (entry.is === 'time') this.playback.setTime(entry);
      else applyInput(this.playback, entry);
    }
  }

  wantsEveryResult(): boolean {
    return false;
  }

  input(): void {}
  visit(): void {}
  settled(): void {}
  guard(): void {}
  reshaped(): void {}
  rewound(): void {}

  /** Consumes the guard entries that come next, at most `count` of them. */
  readGuardEntries(count = Infinity): void {
    const agent = this.visited;
    for (let entry = this.next; agent && entry?.is === 'guard' && count-- > 0; entry = this.next) {
      this.advance();
      const match = this.playback.match(agent.serial);
      const guard = match.node(entry.node)?.guards[entry.guard];
      const keys = entry.reads.flatMap((index) => match.keys[index] ?? []);
      const result = { value: this.valueOf(entry), keys, isUntracked: entry.untracked };
      if (guard) this.known.set(agent, (this.known.get(agent) ?? new Map()).set(guard, result));
    }
  }

  diverge(agent: AgentHandle, node: CompiledNode | undefined, replayed: string): void {
    const entry = this.peek(0);
    const hasNode = entry && 'node' in entry && !isInput(entry) && entry.is !== 'visit';
    const recorded = hasNode ? this.playback.match(agent.serial).pathOf(entry.node) : undefined;
    const path = node?.info.path ?? recorded;
    this.stopAt(this.playback.time, agent.id, path, describeEntry(entry, recorded), replayed);
  }

  stopAt(time: number, agentId: string, path: string | undefined, recorded: string, replayed: string): void {
    this.divergence ??= new Divergence(time, agentId, path, recorded, replayed, this.hasOlderLaws);
  }

  private peek(at: number): Entry | undefined {
    const { ahead, log } = this;
    for (let read; ahead.length <= at && !(read = log.next()).done;) ahead.push(read.value);
    return ahead[at];
  }

  private isAt(agent: AgentHandle, entry: { node: number }, node: CompiledNode): boolean {
    return this.playback.match(agent.serial).node(entry.node) === node;
  }

  private take<Kind extends Entry['is']>(
    kind: Kind,
    fits: (entry: EntryOf<Kind>) => boolean,
  ): EntryOf<Kind> | undefined {
    this.readGuardEntries();
    const entry = this.next as EntryOf<Kind> | undefined;
    if (entry?.is !== kind || !fits(entry)) return undefined;
    this.advance();
    return entry;
  }

  private valueOf({ value }: EntryOf<'guard'>): unknown {
    if (isError(value)) return new Thrown(readError(value));
    const token = tokenOf(value);
    return token === undefined ? this.playback.value(value as Stored) : token === 'same' ? SAME : {};
  }
}

function describeEvent(path: string | undefined, { state, outcome }: EntryOf<'event'>): string {
  return `${path} ${outcome ? `done (${outcome})` : state}`;
}

function describeEntry(entry: Entry | undefined, path: string | undefined): string {
  if (entry?.is === 'event') return describeEvent(path, entry);
  if (entry?.is === 'work') return `the ${entry.phase} work of ${path}`;
  if (entry?.is === 'duration') return 'a duration function is called';
  if (entry?.is === 'moved') return 'a reload moves the agent';
  return entry?.is === 'own' ? 'the tree writes a key' : 'nothing more';
}
