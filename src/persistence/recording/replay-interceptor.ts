import type { Outcome, Phase, State } from '../../index.js';
import { readError, Source, Thrown } from '../../internal.js';
import type {
  AgentHandle,
  Change,
  CompiledGuard,
  CompiledNode,
  GuardResult,
  Interceptor,
  Key,
  Playback,
  Store,
  Stored,
  Transition,
  WorkResult,
} from '../../internal.js';
import { Divergence } from './divergence.js';
import { isError, isInput, resultOf, tokenOf } from './log.js';
import type { Entry, EntryOf } from './log.js';
import { applyInput } from './replay-inputs.js';

/** Stands for an object that the log does not hold, and that is the one which the guard returned before. */
const SAME = Symbol('same');

/** Answers the runtime from a log in place of user code, and checks what the tree does against it. */
export class ReplayInterceptor implements Interceptor {
  log: readonly Entry[] = [];
  position = 0;
  divergence: Divergence | undefined;
  /** The agent of the latest visit in the log. */
  visited: AgentHandle | undefined;
  /** What each guard that reads more than keys last gave. */
  private readonly known = new WeakMap<AgentHandle, Map<CompiledGuard, GuardResult>>();

  constructor(
    private readonly playback: Playback,
    private readonly hasOlderLaws: boolean,
  ) {}

  get next(): Entry | undefined {
    return this.divergence ? undefined : this.log[this.position];
  }

  event(agent: AgentHandle, node: CompiledNode, event: Transition): void {
    const fits = (e: EntryOf<'event'>) =>
      this.isAt(agent, e, node) && e.state === event.state && e.outcome === event.outcome;
    if (!this.take('event', fits)) this.diverge(agent, node, describeEvent(node.info.path, event));
  }

  work(agent: AgentHandle, node: CompiledNode, phase: Phase): WorkResult {
    const entry = this.take('work', (e) => this.isAt(agent, e, node) && e.phase === phase);
    if (!entry) this.diverge(agent, node, `the ${phase} work of ${node.info.path}`);
    this.flushed();
    return entry ? resultOf(entry.outcome) : 'waiting';
  }

  duration(agent: AgentHandle, node: CompiledNode): number {
    const entry = this.take('duration', () => true);
    if (!entry) this.diverge(agent, node, 'a duration is worked out');
    this.flushed();
    if (isError(entry?.value)) throw readError(entry.value);
    return entry ? (this.playback.value(entry.value as Stored) as number) : Infinity;
  }

  guard(
    agent: AgentHandle,
    guard: CompiledGuard,
    last: GuardResult,
    _: boolean,
    call: () => GuardResult,
  ): GuardResult {
    // The recording may have read guards that this release has no need of.
    for (let at = this.position, entry; (entry = this.log[at])?.is === 'guard'; at++) {
      if (!this.isAt(agent, entry, guard.node) || entry.guard !== guard.ordinal) continue;
      this.learnGuards(at + 1);
      break;
    }
    const known = this.known.get(agent)?.get(guard);
    if (known) return known.value === SAME ? { ...known, value: last.value || {} } : known;
    // It has not been logged yet, so it is as the snapshot says.
    return guard.definition.source === Source.Poll || last.isUntracked
      ? { ...last, isUntracked: true }
      : call();
  }

  wrote(store: Store, _key: Key, _change: Change, isByTree: boolean): void {
    if (isByTree && !this.take('own', () => true))
      this.diverge(this.playback.current!, undefined, `the tree writes a key of ${store.label}`);
  }

  /** Does what hooks and observers did at this point. */
  flushed(): void {
    if (this.playback.current === undefined) return;
    for (let entry = this.next; entry && 'during' in entry && entry.during; entry = this.next) {
      this.position++;
      if (entry.is === 'time') this.playback.setTime(entry);
      else applyInput(this.playback, entry);
    }
  }

  input(): void {}
  visit(): void {}
  settled(): void {}
  moved(): void {}
  reshaped(): void {}
  rewound(): void {}

  /** Takes the guard entries that come next, up to a position. */
  learnGuards(end = this.log.length): void {
    const agent = this.visited;
    for (let entry = this.next; agent && entry?.is === 'guard' && this.position < end; entry = this.next) {
      this.position++;
      const match = this.playback.match(agent);
      const guard = match.node(entry.node)?.guards[entry.guard];
      const keys = entry.reads.flatMap((index) => match.keys[index] ?? []);
      const result = { value: this.valueOf(entry), keys, isUntracked: entry.untracked };
      if (guard) this.known.set(agent, (this.known.get(agent) ?? new Map()).set(guard, result));
    }
  }

  diverge(agent: AgentHandle, node: CompiledNode | undefined, replayed: string): void {
    const entry = this.log[this.position];
    const hasNode = entry && 'node' in entry && !isInput(entry) && entry.is !== 'visit';
    const recorded = hasNode ? this.playback.match(agent).pathOf(entry.node) : undefined;
    const path = node?.info.path ?? recorded;
    this.stopAt(this.playback.time, agent.id, path, describeEntry(entry, recorded), replayed);
  }

  stopAt(time: number, agentId: string, path: string | undefined, recorded: string, replayed: string): void {
    this.divergence ??= new Divergence(time, agentId, path, recorded, replayed, this.hasOlderLaws);
  }

  private isAt(agent: AgentHandle, entry: { node: number }, node: CompiledNode): boolean {
    return this.playback.match(agent).node(entry.node) === node;
  }

  private take<Kind extends Entry['is']>(
    kind: Kind,
    fits: (entry: EntryOf<Kind>) => boolean,
  ): EntryOf<Kind> | undefined {
    this.learnGuards();
    const entry = this.next as EntryOf<Kind> | undefined;
    if (entry?.is !== kind || !fits(entry)) return undefined;
    this.position++;
    return entry;
  }

  private valueOf({ value }: EntryOf<'guard'>): unknown {
    if (isError(value)) return new Thrown(readError(value));
    const token = tokenOf(value);
    return token === undefined ? this.playback.value(value as Stored) : token === 'same' ? SAME : {};
  }
}

function describeEvent(
  path: string | undefined,
  { state, outcome }: { state: State; outcome?: Outcome },
): string {
  return `${path} ${outcome ? `done (${outcome})` : state}`;
}

function describeEntry(entry: Entry | undefined, path: string | undefined): string {
  if (entry?.is === 'event') return describeEvent(path, entry);
  if (entry?.is === 'work') return `the ${entry.phase} work of ${path}`;
  if (entry?.is === 'duration') return 'a duration is worked out';
  return entry?.is === 'own' ? 'the tree writes a key' : 'nothing more';
}
