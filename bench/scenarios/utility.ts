// The guards take the branch with the highest score.
import type { Senses } from './guard-script.js';

/** A score for each branch. No two are ever equal, so rules for ties play no part. */
export const SCORES: readonly ((senses: Readonly<Senses>) => number)[] = [
  (senses) => 5 * (100 - senses.health),
  (senses) => 5 * senses.enemy * (95 - 4 * senses.distance) + 1,
  (senses) => 5 * senses.enemy * (50 + senses.distance) + 2,
  (senses) => 5 * senses.noise * 55 + 3,
  () => 5 * 45 + 4,
];

/** The scoring, for engines that have none of their own. */
export function bestBranch(senses: Senses): number {
  let best = 0;
  let highest = 0;
  for (let branch = 0; branch < SCORES.length; branch++) {
    const score = SCORES[branch](senses);
    if (score <= highest) continue;
    best = branch;
    highest = score;
  }
  return best;
}
