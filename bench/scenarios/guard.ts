// A guard picks the first of five branches whose condition holds. Each has an init and a stop, and holds until displaced.
import type { Ledger } from '../harness/ledger.js';
import type { Workload } from '../harness/workload.js';
import { KEYS, LAPS, writeScript, type Key, type Senses } from './guard-script.js';

/** The branches, highest priority first. The last has no condition. */
export const BRANCHES: readonly { name: string; holds?: (senses: Readonly<Senses>) => boolean }[] = [
  { name: 'flee', holds: (senses) => senses.health < 20 },
  { name: 'attack', holds: (senses) => senses.enemy > 0 && senses.distance < 5 },
  { name: 'chase', holds: (senses) => senses.enemy > 0 },
  { name: 'investigate', holds: (senses) => senses.noise > 0 },
  { name: 'patrol' },
];

/** The fastest peer at this job, and the fastest that keeps init and stop itself. */
export const BEST_PEERS = ['blueshell', 'xstate'];

/** Where guards report what they do. */
export type Log = Pick<Ledger, 'start' | 'stop' | 'tick'>;

/** What an engine is given. */
export interface GuardSetup {
  readonly agents: number;
  /** Whether the running action must call `ledger.tick()` every frame. */
  readonly busy: boolean;
  readonly ledger: Log;
  /** A new object with an agent's first values. */
  readonly sensesOf: (agent: number) => Senses;
  /** Further keys that each agent has, with their defaults. */
  readonly spare?: Readonly<Record<string, number>>;
}

/** Spawns the agents and starts their first branches. Writes must have been acted on when `endFrame` returns. */
export type GuardAdapter = (setup: GuardSetup) => {
  write(agent: number, key: Key, value: number): void;
  endFrame(): void;
};

interface GuardOptions extends Pick<Workload, 'summary' | 'agents' | 'baseline' | 'solo' | 'peers'> {
  /** The share of the agents that get a write each frame. */
  share: number;
  busy?: boolean;
}

/** A workload that writes one key on a `share` of the agents each frame. */
export const guardWorkload = (options: GuardOptions): Workload<GuardAdapter> =>
  guardVariant('guard', options, (adapter: GuardAdapter, setup) => adapter(setup));

/** The same writes, for a scenario whose adapters need more than a `GuardSetup`. */
export function guardVariant<Adapter>(
  scenario: string,
  { share, busy = false, ...options }: GuardOptions,
  spawn: (adapter: Adapter, setup: GuardSetup) => ReturnType<GuardAdapter>,
): Workload<Adapter> {
  return {
    ...options,
    scenario,
    ticksPerFrame: busy ? 1 : 0,
    prepare(agents) {
      const perFrame = Math.round(agents * share);
      const { sensesOf, targets, keys, values } = writeScript(agents, perFrame);
      return (adapter, ledger) => {
        const engine = spawn(adapter, { agents, busy, ledger, sensesOf });
        let next = 0;
        let lap = 0;
        return () => {
          ledger.frame++;
          const end = next + perFrame;
          for (let i = next; i < end; i++) engine.write(targets[i], KEYS[keys[i + lap]], values[i + lap]);
          next = end === targets.length ? 0 : end;
          if (next === 0) lap = (lap + 1) % LAPS;
          engine.endFrame();
        };
      };
    },
  };
}

/** The size of `dense`, which most variants share so that they can be compared with it. */
export const LIKE_DENSE = { agents: 10_000, share: 1, baseline: 'dense' };
