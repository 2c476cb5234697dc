// A guard picks the first of five branches whose condition holds. Each has an init and a stop, and holds until displaced.
import type { Ledger } from '../harness/ledger.js';
import type { Workload } from '../harness/workload.js';
import { KEYS, writeScript, type Key, type Senses } from './guard-script.js';

/** The branches, highest priority first. The last has no condition. */
export const BRANCHES: readonly { name: string; holds?: (senses: Readonly<Senses>) => boolean }[] = [
  { name: 'flee', holds: (senses) => senses.health < 20 },
  { name: 'attack', holds: (senses) => senses.enemy > 0 && senses.distance < 5 },
  { name: 'chase', holds: (senses) => senses.enemy > 0 },
  { name: 'investigate', holds: (senses) => senses.noise > 0 },
  { name: 'patrol' },
];

/** What an engine is given. */
export interface GuardSetup {
  readonly agents: number;
  /** Whether the running action must call `ledger.tick()` every frame. */
  readonly busy: boolean;
  readonly ledger: Ledger;
  /** A new object with an agent's first values. */
  readonly sensesOf: (agent: number) => Senses;
}

/** Spawns the agents and starts their first branches. Writes must have been acted on when `endFrame` returns. */
export type GuardAdapter = (setup: GuardSetup) => {
  write(agent: number, key: Key, value: number): void;
  endFrame(): void;
};

/** A workload that writes one key on a `share` of the agents each frame. */
export function guardWorkload(options: {
  summary: string;
  agents: number;
  share: number;
  busy?: boolean;
}): Workload<GuardAdapter> {
  const { summary, share, busy = false } = options;
  return {
    summary,
    scenario: 'guard',
    agents: options.agents,
    ticksPerFrame: busy ? 1 : 0,
    prepare(agents) {
      const perFrame = Math.round(agents * share);
      const { sensesOf, targets, keys, values } = writeScript(agents, perFrame);
      return (adapter, ledger) => {
        const engine = adapter({ agents, busy, ledger, sensesOf });
        let next = 0;
        return () => {
          ledger.frame++;
          const end = next + perFrame;
          for (let i = next; i < end; i++) engine.write(targets[i], KEYS[keys[i]], values[i]);
          next = end === targets.length ? 0 : end;
          engine.endFrame();
        };
      };
    },
  };
}
