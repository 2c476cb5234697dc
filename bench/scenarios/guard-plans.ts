// Guards with other trees than the usual one. Each tree is given as a plan, which every engine builds in its own way.
import type { Guard } from './guard-polling.js';
import type { Senses } from './guard-script.js';
import { BRANCHES, type GuardAdapter, type GuardSetup } from './guard.js';
import { seededRandom } from './random.js';

/** A condition. */
export type Test = (senses: Readonly<Senses>) => boolean;

/** One branch of a choice. The last has no condition. */
export interface Option {
  readonly holds?: Test;
  readonly plan: Plan;
}

/** The number of an action, or a choice of the first option that holds. */
export type Plan = number | readonly Option[];

/** One kind of agent. */
export interface Species {
  readonly plan: Plan;
  /** How many actions the plan has. */
  readonly actions: number;
  /** Keys of its own, which come before the four that are written. */
  readonly spare: Readonly<Record<string, number>>;
}

/** Spawns the agents, who belong to each species in turn. */
export type PlanAdapter = (setup: GuardSetup, species: readonly Species[]) => ReturnType<GuardAdapter>;

/** The action that a plan leads to. */
export function chooseAction(plan: Plan, { senses }: Pick<Guard, 'senses'>): number {
  while (typeof plan !== 'number') {
    let index = 0;
    while (plan[index].holds?.(senses) === false) index++;
    plan = plan[index].plan;
  }
  return plan;
}

/** `testsAt` gives the conditions of a choice at some depth, or none for an action. */
function grow(testsAt: (depth: number) => readonly Test[], spare: Species['spare'] = {}): Species {
  let actions = 0;
  const planAt = (depth: number): Plan => {
    const tests = testsAt(depth);
    if (tests.length === 0) return actions++;
    return [...tests, undefined].map((holds) => ({ holds, plan: planAt(depth + 1) }));
  };
  const plan = planAt(0);
  return { plan, actions, spare };
}

/** The guard's five branches, each split three times more: 106 choices, 449 conditions and 450 actions. */
export function largeSpecies(): Species[] {
  const levels: Test[][] = [
    BRANCHES.flatMap(({ holds }) => holds ?? []),
    [0, 1, 2, 3].map((rest) => (senses) => senses.distance % 5 === rest),
    [0, 1].map((rest) => (senses) => senses.health % 3 === rest),
    [0, 1, 2, 3, 4].map((rest) => (senses) => (senses.health + senses.distance) % 6 === rest),
  ];
  return [grow((depth) => levels[depth] ?? [])];
}

// Written out, since closures of one function would share their compiled code.
const TESTS: readonly Test[] = [
  (s) => s.health < 10,
  (s) => s.health > 80,
  (s) => s.health < 50 && s.enemy > 0,
  (s) => s.health % 4 === 0,
  (s) => s.health > 60 && s.noise === 0,
  (s) => s.health < s.distance * 3,
  (s) => s.distance < 3,
  (s) => s.distance > 15,
  (s) => s.distance > 8 && s.distance < 13,
  (s) => s.distance < 10 && s.noise > 0,
  (s) => s.distance * s.enemy > 9,
  (s) => s.distance < 2 || s.health < 15,
  (s) => s.enemy > 0,
  (s) => s.enemy > 0 && s.noise > 0,
  (s) => s.enemy === 0 && s.health < 70,
  (s) => s.enemy > s.noise,
  (s) => s.noise > 0,
  (s) => s.noise > 0 && s.health > 40,
  (s) => s.noise === 0 && s.enemy === 0,
  (s) => s.noise + s.enemy + s.distance < 6,
];

/** Twenty species, each with its own shape (up to four choices deep), conditions and keys. */
export function mixedSpecies(): Species[] {
  const random = seededRandom();
  return TESTS.map((_, kind) => {
    const spare = Array.from({ length: 1 + random(8) }, (_, key) => [`trait${kind}_${key}`, key] as const);
    const testsAt = (depth: number) => {
      if (depth > kind % 4 || (depth > 0 && random(2) === 0)) return [];
      const first = random(TESTS.length);
      return Array.from({ length: 1 + random(4) }, (_, index) => TESTS[(first + index * 7) % TESTS.length]);
    };
    return grow(testsAt, Object.fromEntries(spare));
  });
}

/** Gives each agent the keys of its species. */
export const withSpareKeys = (setup: GuardSetup, species: readonly Species[]): GuardSetup => ({
  ...setup,
  sensesOf: (id) => ({ ...species[id % species.length].spare, ...setup.sensesOf(id) }),
});
