import { hasRead, Reads, Source } from '../../internal.js';
import type { AgentState, Site } from '../../internal.js';
import type { ValueEncoder } from '../format/values.js';
import type { Journal } from './journal.js';
import type { EntryOf } from './log.js';

/** What a guard returned or threw, and what it read. */
export interface Reading {
  readonly value: unknown;
  readonly threw: boolean;
  readonly mask: number;
  readonly isBlind: boolean;
}

/** Logs the guards that have shown that they depend on more than keys. A replay reads the others for itself. */
export class GuardLog {
  /** The latest reading that was logged, of each such guard. */
  private readonly readings = new WeakMap<AgentState, Map<Site, Reading>>();

  constructor(
    private readonly log: Journal,
    private readonly values: ValueEncoder,
  ) {}

  note(agent: AgentState, site: Site, reading: Reading): void {
    const { source } = site.spec;
    if (source === Source.Stream || source === Source.Derive) return;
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
    const stored = threw ? this.values.writeError(value) : this.guardValue(value, before);
    this.log.add({
      is: 'guard',
      node: place.index,
      guard: place.sites.indexOf(site),
      value: stored,
      reads,
      blind: isBlind,
    });
  }

  private guardValue(value: unknown, before: unknown): EntryOf<'guard'>['value'] {
    const { values } = this;
    if (values.knows(value)) return values.write(value, String);
    if (value && typeof value === 'object' && value === before) return ['same'];
    try {
      return values.writeCopy(value, String);
    } catch {
      return ['object'];
    }
  }
}
