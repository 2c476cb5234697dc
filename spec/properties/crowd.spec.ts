import { NO_TIMEOUT, forAllScenarios } from './check.js';
import { Crowd } from './crowd.js';
import { assertAlike } from './invariants/alike.js';

jest.setTimeout(NO_TIMEOUT);

test('a crowd does the same each time, whatever its agents do to each other in mid-reaction', () =>
  forAllScenarios(40, async ({ setup, tree, script }) => {
    const played = () => new Crowd({ setup, tree }).playAll(script);
    assertAlike({ first: await played(), second: await played() }, () => true);
  }));
