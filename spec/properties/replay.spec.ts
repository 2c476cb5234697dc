import { replay } from 'rx-behavior-tree/persistence';
import { buildTree } from './builder.js';
import { NO_TIMEOUT, forAllScenarios } from './check.js';
import { Probe } from './probe.js';
import { RecordingPlayer, hear } from './replay/player.js';
import { replayScenarios } from './replay/scenarios.js';

jest.setTimeout(NO_TIMEOUT);

test.each(['world', 'agent'] as const)(
  'a recorded %s replays to the same events, calling no user code',
  (subject) =>
    forAllScenarios(
      100,
      async (scenario) => {
        const { recorder, heard } = await new RecordingPlayer(scenario, subject).playAll(scenario.script);
        if (!recorder) return;
        const probe = new Probe();
        const uses = [jest.spyOn(probe.sensor, 'getValue'), jest.spyOn(probe.sensor, 'subscribe')];
        const player = replay(JSON.stringify(recorder.take()), { trees: [buildTree(scenario.tree, probe)] });
        player.world.errors$.subscribe();
        const replayed = hear(player.world.events$);
        player.run();
        expect(replayed).toEqual(heard);
        expect(probe.takeEntries()).toEqual([]);
        expect(probe.held.size).toBe(0);
        for (const use of uses) expect(use).not.toHaveBeenCalled();
      },
      replayScenarios,
    ),
);

test('recording changes no behaviour', () =>
  forAllScenarios(
    50,
    async (scenario) => {
      const plain = await new RecordingPlayer(scenario, 'nothing').playAll(scenario.script);
      const recorded = await new RecordingPlayer(scenario, 'world').playAll(scenario.script);
      expect(recorded.heard).toEqual(plain.heard);
      expect(recorded.turns).toEqual(plain.turns);
    },
    replayScenarios,
  ));
