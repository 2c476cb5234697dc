import { NO_TIMEOUT, forAllScenarios } from './check.js';
import { withoutMixedGuards } from './generators.js';
import { assertAlike } from './invariants/alike.js';
import { play } from './player.js';

jest.setTimeout(NO_TIMEOUT);

test("'events' and 'frame' evaluation decide alike", () =>
  forAllScenarios(200, async (scenario) => {
    // A manual clock gives both the same frames; on a scheduler they begin when first wanted.
    const evaluated = (evaluation: 'events' | 'frame') =>
      play(withoutMixedGuards({ ...scenario, setup: { ...scenario.setup, clock: undefined, evaluation } }));
    assertAlike(
      { events: await evaluated('events'), frame: await evaluated('frame') },
      // A guard that throws does so as often as it is read, so errors are left out.
      ({ type }) => type !== 'reported' && type !== 'threw',
    );
  }));

test('listening to events changes nothing that a tree does', () =>
  forAllScenarios(100, async (scenario) => {
    assertAlike(
      { 'a listener': await play(scenario), none: await play(scenario, { listen: false }) },
      // Errors are delivered along with events, so their place among the hook calls may differ.
      ({ type }) => type !== 'event' && type !== 'took' && type !== 'reported',
    );
  }));
