import { Ending, hasRead, hasThrown, isPolled, outcomeOf, Source, Stage, STATES } from '../../internal.js';
import type {
  AgentState,
  Key,
  NodeState,
  Place,
  Site,
  Store,
  Tap,
  Task,
  WorkResult,
} from '../../internal.js';
import type { Stored } from '../format/schema.js';
import { readError } from '../format/values.js';
import { resultOf } from './cast.js';
import type { Cast } from './cast.js';
import { Divergence } from './divergence.js';
import { isError, isInput, tokenOf } from './log.js';
import type { Entry, EntryOf } from './log.js';

/** What a guard that reads more than keys last gave. */
interface Known {
  readonly value: unknown;
  readonly threw: boolean;
  readonly keys: readonly Key[];
  readonly isBlind: boolean;
}

/** Answers the engine from a log in place of user code, and checks what the tree does against it. */
export class ReplayTap implements Tap {
  readonly isReplay = true;
  position = 0;
  divergence: Divergence | undefined;
  private readonly known = new WeakMap<AgentState, Map<Site, Known>>();

  constructor(
    private readonly log: readonly Entry[],
    private readonly cast: Cast,
  ) {}

  get next(): Entry | undefined {
    return this.divergence ? undefined : this.log[this.position];
  }

  event(agent: AgentState, place: Place, stage: Stage): void {
    const state = STATES[stage]!;
    const outcome = stage === Stage.Done ? outcomeOf(agent.word(place)) : undefined;
    const entry = this.take(
      'event',
      (e) => this.isAt(agent, e, place) && e.state === state && e.outcome === outcome,
    );
    if (!entry) this.diverge(agent, place, describeEvent(place.info.path, { state, outcome }));
  }

  work({ agent, place, phase }: Task): WorkResult {
    const entry = this.take('work', (e) => this.isAt(agent, e, place) && e.phase === phase);
    if (!entry) this.diverge(agent, place, `the ${phase} work of ${place.info.path}`);
    this.flushed();
    return entry ? resultOf(entry.outcome) : { ending: Ending.None };
  }

  duration(agent: AgentState): number {
    const entry = this.take('duration', () => true);
    if (!entry) this.diverge(agent, agent.gate.scope.caller, 'a duration is worked out');
    agent.gate.isDeciding = false;
    this.flushed();
    agent.gate.isDeciding = true;
    if (isError(entry?.value)) throw readError(entry.value);
    return entry ? (this.cast.reader.value(entry.value as Stored) as number) : Infinity;
  }

  guard(agent: AgentState, site: Site, call: () => unknown): unknown {
    const { place, spec } = site;
    const entry = this.take('guard', (e) => this.isAt(agent, e, place) && place.sites[e.guard] === site);
    if (entry)
      this.known.set(agent, (this.known.get(agent) ?? new Map()).set(site, this.knownOf(agent, site, entry)));
    const polled = spec.source === Source.Poll || isPolled(agent, site);
    const known = this.known.get(agent)?.get(site) ?? (polled ? cached(agent, site) : undefined);
    if (known === undefined) return call();
    for (const key of known.keys) agent.binding.layout.tracker.subscribe(agent, site, key);
    if (known.isBlind) agent.gate.plainReads++;
    if (known.threw) throw known.value;
    return known.value;
  }

  wrote(store: Store): void {
    const { isDeciding, current } = this.cast.reader.engine;
    if (isDeciding && !this.take('own', () => true))
      this.diverge(current!, undefined, `the tree writes a key of ${store.label}`);
  }

  /** Does what hooks and observers did at this point. */
  flushed(): void {
    if (this.cast.reader.engine.current === undefined) return;
    for (let entry = this.next; isInput(entry) && entry.during; entry = this.next) {
      this.position++;
      this.cast.apply(entry);
    }
  }

  input(): void {}
  visit(): void {}
  settled(): void {}
  reshaped(): void {}

  diverge(agent: AgentState, place: Place | undefined, replayed: string): void {
    const entry = this.log[this.position];
    const recorded =
      entry && 'node' in entry && !isInput(entry) && entry.is !== 'visit'
        ? this.cast.match(agent.id).pathOf(entry.node)
        : undefined;
    const text = describeEntry(entry, recorded);
    this.divergence ??= new Divergence(
      agent.gate.clock.time,
      agent.id,
      place?.info.path ?? recorded,
      text,
      replayed,
    );
  }

  private isAt(agent: AgentState, { node }: { node: number }, place: Place): boolean {
    return this.cast.place(agent.id, node) === place;
  }

  private take<Kind extends Entry['is']>(
    kind: Kind,
    fits: (entry: EntryOf<Kind>) => boolean,
  ): EntryOf<Kind> | undefined {
    const entry = this.next as EntryOf<Kind> | undefined;
    if (entry?.is !== kind || !fits(entry)) return undefined;
    this.position++;
    return entry;
  }

  private knownOf(agent: AgentState, site: Site, { value, reads, blind }: EntryOf<'guard'>): Known {
    const keys = reads.flatMap((index) => this.cast.match(agent.id).keys[index] ?? []);
    if (isError(value)) return { value: readError(value), threw: true, keys, isBlind: blind };
    const token = tokenOf(value);
    const object = (token === 'same' && agent.slots[site.value]) || {};
    return {
      value: token ? object : this.cast.reader.value(value as Stored),
      threw: false,
      keys,
      isBlind: blind,
    };
  }
}

/** What the snapshot says of a guard that has not been logged yet. */
function cached(agent: AgentState, site: Site): Known {
  const value = agent.slots[site.value];
  const keys = agent.keys.filter((key) => hasRead(agent, site, key));
  return { value: hasThrown(value) ? value.error : value, threw: hasThrown(value), keys, isBlind: true };
}

function describeEvent(path: string | undefined, { state, outcome }: NodeState): string {
  return `${path} ${outcome ? `done (${outcome})` : state}`;
}

function describeEntry(entry: Entry | undefined, path: string | undefined): string {
  if (entry?.is === 'event') return describeEvent(path, entry);
  if (entry?.is === 'work') return `the ${entry.phase} work of ${path}`;
  if (entry?.is === 'guard') return `the guard of ${path} is read`;
  if (entry?.is === 'duration') return 'a duration is worked out';
  return entry?.is === 'own' ? 'the tree writes a key' : 'nothing more';
}
