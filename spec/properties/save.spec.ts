import { NO_TIMEOUT, forAllScenarios } from './check.js';
import { assertUndisturbed } from './persistence/same.js';
import { moveScenarios, saveScenarios } from './persistence/scenarios.js';

jest.setTimeout(NO_TIMEOUT);

test('a restored world goes on as the saved one would have', () =>
  forAllScenarios(150, (scenario) => assertUndisturbed(scenario, 'world'), saveScenarios));

test('an agent that moves to a world at another time goes on as it would have', () =>
  forAllScenarios(100, (scenario) => assertUndisturbed(scenario, 'agent'), moveScenarios));
