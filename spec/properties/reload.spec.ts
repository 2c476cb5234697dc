import { NO_TIMEOUT, forAllScenarios } from './check.js';
import { assertInvariants } from './invariants/index.js';
import { overlay } from './persistence/edits.js';
import { PersistentPlayer } from './persistence/player.js';
import { assertUndisturbed } from './persistence/same.js';
import { changeScenarios, rebuildScenarios, type ChangeStep } from './persistence/scenarios.js';
import { printNode } from './print.js';
import type { Scenario } from './scenario.js';

jest.setTimeout(NO_TIMEOUT);

async function keepsInvariants(scenario: Scenario<ChangeStep>) {
  const { turns, versions } = await new PersistentPlayer(scenario, 'world').playAll(scenario.script);
  try {
    assertInvariants({ ...scenario, script: [] }, turns, overlay(versions));
  } catch (cause) {
    const trees = versions.slice(1).map((tree) => `changed to:\n${printNode(tree, '  ').join('\n')}`);
    throw new Error([...trees, (cause as Error).message].join('\n\n'), { cause });
  }
}

test('random reloads keep the lifecycle invariants', () =>
  forAllScenarios(200, keepsInvariants, changeScenarios(['reload'])));

test('restoring under a changed tree keeps the lifecycle invariants, also in the middle of a reload', () =>
  forAllScenarios(150, keepsInvariants, changeScenarios(['restore', 'restore', 'reload'])));

test('reloading the same tree, built again, changes nothing', () =>
  forAllScenarios(100, (scenario) => assertUndisturbed(scenario, 'world'), rebuildScenarios));
