import { NO_TIMEOUT, forAllScenarios } from './check.js';
import { scenarios } from './generators.js';
import { assertInvariants } from './invariants/index.js';
import { mounting } from './mounting.js';
import { assertUndisturbed } from './persistence/same.js';
import { rebuildScenarios, saveScenarios } from './persistence/scenarios.js';
import { SlicePlayer } from './persistence/slice-player.js';
import { play } from './player.js';

jest.setTimeout(NO_TIMEOUT);

// A mounted node shows no entry guards, so the invariants that go by the shape of one tree do not apply.
test('mounted nodes keep the lifecycle invariants', () =>
  forAllScenarios(150, async (it) => assertInvariants(it, await play(it), [it.tree]), mounting(scenarios)));

test('a restored subtree goes on as the saved one would have', () =>
  forAllScenarios(60, (it) => assertUndisturbed(it, 'world'), mounting(saveScenarios, ['subtree'])));

test('a reload of the same tree does not disturb mounted nodes', () =>
  forAllScenarios(
    40,
    (it) => assertUndisturbed(it, 'world'),
    mounting(rebuildScenarios, ['hook', 'script']),
  ));

test('an incremental save sees what changes within mounted nodes', () =>
  forAllScenarios(
    40,
    async (it) => void (await new SlicePlayer(it, 'nothing').playAll(it.script)),
    mounting(saveScenarios),
  ));
