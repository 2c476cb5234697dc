import { NO_TIMEOUT, forAllScenarios } from './check.js';
import { queueScenarios } from './generators.js';
import { assertInvariants } from './invariants/index.js';
import { play } from './player.js';

jest.setTimeout(NO_TIMEOUT);

// One test for all of the invariants: playing a scenario costs far more than checking its trace.
test('random trees under random inputs keep every lifecycle invariant', () =>
  forAllScenarios(600, async (scenario) => assertInvariants(scenario, await play(scenario))));

test('workers that are interrupted lose no queue item, and complete none twice', () =>
  forAllScenarios(150, async (scenario) => assertInvariants(scenario, await play(scenario)), queueScenarios));
