// The guards take the branch with the highest score.
import type { Senses } from './guard-script.js';

/** A score for each branch but the last. No two are ever equal, so rules for ties play no part. */
export const SCORES: readonly ((senses: Readonly<Senses>) => number)[] = [
  (senses) => 5 * (100 - senses.health),
  (senses) => 5 * senses.enemy * (95 - 4 * senses.distance) + 1,
  (senses) => 5 * senses.enemy * (50 + senses.distance) + 2,
  (senses) => 5 * senses.noise * 55 + 3,
];

/** The fixed score of the last branch. */
export const PATROL_SCORE = 5 * 45 + 4;

/** The scoring, for engines that have none of their own. */
export function bestBranch(senses: Senses): number {
  let best = SCORES.length;
  let highest = PATROL_SCORE;
  for (let branch = 0; branch < SCORES.length; branch++) {
    const score = SCORES[branch](senses);
    if (score <= highest) continue;
    best = branch;
    highest = score;
  }
  return best;
}
