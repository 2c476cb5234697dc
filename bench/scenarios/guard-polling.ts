// What a careful user writes around an engine that does not watch its data.
import type { Key, Senses } from './guard-script.js';
import type { GuardAdapter, GuardSetup, Log } from './guard.js';

/** An agent as plain data. */
export interface Guard {
  readonly id: number;
  readonly senses: Senses;
  /** The running branch, or -1 before the first. */
  branch: number;
}

/** Stores a value, and tells whether it was new. */
export function change(senses: Senses, key: Key, value: number): boolean {
  if (senses[key] === value) return false;
  senses[key] = value;
  return true;
}

/** An action's body where the engine keeps no lifecycle: stops the old branch and starts this one, if it is new. */
export function perform(
  guard: Pick<Guard, 'id' | 'branch'>,
  branch: number,
  busy: boolean,
  ledger: Log,
): void {
  if (guard.branch !== branch) {
    if (guard.branch >= 0) ledger.stop(guard.id, guard.branch);
    guard.branch = branch;
    ledger.start(guard.id, branch);
  }
  if (busy) ledger.tick();
}

/** Steps only an agent whose data changed, or, when the actions are busy, every agent once a frame. */
export function poll<A>(
  { agents, busy, sensesOf }: GuardSetup,
  create: (guard: Guard) => A,
  step: (agent: A) => void,
): ReturnType<GuardAdapter> {
  const senses = Array.from({ length: agents }, (_, id) => sensesOf(id));
  const all = senses.map((own, id) => create({ id, senses: own, branch: -1 }));
  for (const agent of all) step(agent);
  return {
    write(id, key, value) {
      if (change(senses[id], key, value) && !busy) step(all[id]);
    },
    endFrame() {
      if (busy) for (const agent of all) step(agent);
    },
  };
}

/** The conditions as an `if` chain. */
export function chooseBranch(senses: Senses): number {
  if (senses.health < 20) return 0;
  if (senses.enemy > 0 && senses.distance < 5) return 1;
  if (senses.enemy > 0) return 2;
  if (senses.noise > 0) return 3;
  return 4;
}
