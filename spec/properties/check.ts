import fc from 'fast-check';
import { scenarios } from './generators.js';
import { printScenario } from './print.js';
import type { Scenario } from './scenario.js';
import { Shrinking } from './shrink.js';

const { PROPERTY_RUNS, PROPERTY_SEED } = process.env;

/** A jest timeout that leaves long runs and shrinking alone. */
export const NO_TIMEOUT = 2 ** 31 - 1;

/**
 * Fails with the smallest scenario found for which `property` throws.
 * `PROPERTY_RUNS` and `PROPERTY_SEED` override the number of scenarios and the seed.
 */
export async function forAllScenarios<Extra extends { do: string } = never>(
  runs: number,
  property: (scenario: Scenario<Extra>) => Promise<void>,
  source: fc.Arbitrary<Scenario<Extra>> = scenarios,
): Promise<void> {
  const result = await fc.check(fc.asyncProperty(new Shrinking(source), property), {
    numRuns: Number(PROPERTY_RUNS ?? runs),
    seed: Number(PROPERTY_SEED ?? 1),
  });
  if (!result.failed) return;
  const [scenario] = result.counterexample!;
  const failure = result.errorInstance as Error;
  const error = new Error(
    [
      `Counter-example (PROPERTY_SEED=${result.seed} PROPERTY_RUNS=${result.numRuns})`,
      printScenario(scenario),
      failure.message,
      `As data: ${JSON.stringify(scenario)}`,
    ].join('\n\n'),
  );
  // An error thrown by the engine itself is of little use without its own frames.
  const { stack } = (failure.cause ?? failure) as Error;
  const frames = stack?.split('\n').filter((line) => /^\s+at /.test(line)) ?? [];
  error.stack = [error.message, ...frames].join('\n');
  throw error;
}
