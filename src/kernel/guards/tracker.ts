import type { GuardProbe } from '../../api/contract.js';
import type { Key, KeyReader, Keyspace } from '../../blackboard/keys.js';
import type { Values } from '../../api/blackboard.js';
import { StoreFlag } from '../../blackboard/store.js';
import { ROUNDING } from '../../time/clock.js';
import type { AgentState } from '../agent-state.js';
import type { Site } from '../tree/place.js';
import { FIRST_READERS } from './readers.js';

/** The flags in a guard's `reads`. The bits above them stand for keys. */
export const enum Reads {
  /** A key that it read has been written. */
  Stale = 1 << 0,
  /** It is time to read it again. */
  Expired = 1 << 1,
  Outdated = Stale | Expired,
  /** Its `holdFor` or `releaseAfter` has passed. */
  Elapsed = 1 << 2,
  /** Its value is truthy, or is what it threw. */
  Truthy = 1 << 3,
  Threw = 1 << 4,
  /** It read keys for which there was no bit left; the agent's extras list them. */
  More = 1 << 5,
  FirstKeyShift = 6,
  /** As many as fit a small integer in every JavaScript engine. */
  KeyBits = 24,
}

/** Lends guards a view of one agent's keys at a time, and notes which they read (R1). One for each tree. */
export class Tracker implements KeyReader, GuardProbe {
  /** For each key, by index, the guards that have read it for any agent. */
  readonly readers: (Site[] | undefined)[] = [];
  agent: AgentState | undefined = undefined;
  /** The guard that is being read, if any. */
  site: Site | undefined = undefined;
  /** What it has read so far. */
  mask = 0;
  /** When it wants to be read again, whatever the keys do. */
  until: number | undefined = undefined;
  private readonly views = new Map<Keyspace, Values>();

  get kept(): unknown {
    return this.read(this.site!.place.kept!);
  }

  reached(time: number): boolean {
    if (this.agent!.gate.clock.now + ROUNDING >= time) return true;
    this.until = Math.min(this.until ?? Infinity, time);
    return false;
  }

  read(key: Key): unknown {
    const { agent, site } = this;
    if (agent === undefined)
      throw new Error(`Key "${key.name}" was read from a "bb" whose call is over. Use the blackboard.`);
    if (site === undefined) return agent.read(key);
    this.subscribe(agent, site, key);
    return agent.read(key);
  }

  queueSize(name: string): number {
    const key = this.site!.place.space.writable(name);
    this.subscribe(this.agent!, this.site!, key);
    return this.agent!.queueSize(key);
  }

  /** Subscribes a guard to a key, and adds that to `mask`. */
  subscribe(agent: AgentState, site: Site, key: Key): void {
    const bit = site.bits[key.index] ?? this.learn(site, key);
    if (bit === Reads.More) {
      const moreReads = (agent.more.moreReads ??= new Map());
      if (!(this.mask & Reads.More)) moreReads.set(site, new Set());
      moreReads.get(site)!.add(key);
    }
    this.mask |= bit;
    if (agent.flags & StoreFlag.Indirect) agent.follow(key);
  }

  viewOf(space: Keyspace): Values {
    if (!this.views.has(space))
      this.views.set(
        space,
        space.strictView(this, (outer) => this.viewOf(outer)),
      );
    return this.views.get(space)!;
  }

  private learn(site: Site, key: Key): number {
    const position = (site.positions[key.index] = (this.readers[key.index] ??= []).push(site) - 1);
    if (position >= FIRST_READERS) site.crowdedKeys.push(key);
    const count = site.keys.push(key) - 1;
    const bit = count < Reads.KeyBits ? 1 << (Reads.FirstKeyShift + count) : Reads.More;
    return (site.bits[key.index] = bit);
  }
}

/** Whether a guard read a key when it was last read for an agent. */
export function hasRead(agent: AgentState, site: Site, key: Key, reads = agent.int(site.reads)): boolean {
  const bit = site.bits[key.index] ?? 0;
  if (!(reads & bit)) return false;
  return bit !== Reads.More || agent.more.moreReads!.get(site)!.has(key);
}
