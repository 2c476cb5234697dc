import { hasRead, hasThrown, isPolled, isWatched, Reads } from '../../internal.js';
import type { AgentState, Key, Site } from '../../internal.js';
import type { GuardReading } from '../protocol.js';
import { showError } from './show.js';
import type { Show } from './show.js';

const MAX_VALUE_TEXT = 120;

/** Tells what an agent's guards said when the engine last read them. It never calls one. */
export class GuardWatch {
  /** For each guard, what its last reading was made from. */
  private readonly seen: { value: unknown; reads: number; isWatched: boolean }[] = [];

  constructor(
    private readonly agent: AgentState,
    private readonly labels: ReadonlyMap<Key, string>,
    private readonly show: Show,
  ) {}

  hasChanged(site: Site): boolean {
    const seen = this.seen[site.index]!;
    return (
      !Object.is(seen.value, this.agent.slots[site.value]) ||
      seen.reads !== this.readsOf(site) ||
      seen.isWatched !== isWatched(this.agent, site)
    );
  }

  read(site: Site): GuardReading {
    const { agent } = this;
    const value = agent.slots[site.value];
    const reads = this.readsOf(site);
    const watched = isWatched(agent, site);
    this.seen[site.index] = { value, reads, isWatched: watched };
    const keys: string[] = [];
    site.bits.forEach((_, index) => {
      const key = agent.keys[index]!;
      if (this.labels.has(key) && hasRead(agent, site, key)) keys.push(this.labels.get(key)!);
    });
    const polled = isPolled(agent, site) || site.spec.every > 0 || agent.extras?.evaluation === 'frame';
    const isUnread = value === undefined && reads === 0 && !watched;
    return {
      node: site.place.index,
      guard: site.place.sites.indexOf(site),
      value: isUnread ? undefined : this.textOf(value),
      isTruthy: Boolean(value) && !hasThrown(value),
      isWatched: watched,
      isPolled: watched && polled,
      keys,
    };
  }

  private readsOf(site: Site): number {
    return this.agent.int(site.reads) & ~(Reads.Outdated | Reads.Elapsed);
  }

  private textOf(value: unknown): string {
    return hasThrown(value)
      ? `threw: ${showError(value.error, this.show)}`
      : this.show(value, MAX_VALUE_TEXT).text;
  }
}
