import { NO_TIMEOUT, forAllScenarios } from './check.js';
import { assertUndisturbed } from './persistence/same.js';
import { moveScenarios, saveScenarios } from './persistence/scenarios.js';
import { SlicePlayer } from './persistence/slice-player.js';

jest.setTimeout(NO_TIMEOUT);

test('a restored world goes on as the saved one would have', () =>
  forAllScenarios(150, (scenario) => assertUndisturbed(scenario, 'world'), saveScenarios));

test('an agent that moves to a world at another time goes on as it would have', () =>
  forAllScenarios(100, (scenario) => assertUndisturbed(scenario, 'agent'), moveScenarios));

test('an incremental save holds the world as it was when the save began', () =>
  forAllScenarios(
    100,
    async (scenario) => void (await new SlicePlayer(scenario, 'nothing').playAll(scenario.script)),
    saveScenarios,
  ));
