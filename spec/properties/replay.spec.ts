import { replay } from 'rx-behavior-tree/persistence';
import { buildTree } from './builder.js';
import { NO_TIMEOUT, forAllScenarios } from './check.js';
import { mounting } from './mounting.js';
import { Probe } from './probe.js';
import { RecordingPlayer, hear } from './replay/player.js';
import { reloadScenarios, replayScenarios, restoreScenarios } from './replay/scenarios.js';

jest.setTimeout(NO_TIMEOUT);

test.each([
  ['world', '', replayScenarios],
  ['agent', '', replayScenarios],
  ['world', ' with mounted nodes', mounting(replayScenarios)],
  ['world', ' across reloads', reloadScenarios],
  ['agent', ' across reloads', reloadScenarios],
  ['world', ' across restores', restoreScenarios],
  ['agent', ' across restores', restoreScenarios],
] as const)('a recorded %s replays to the same events%s, calling no user code', (subject, _, scenarios) =>
  forAllScenarios(
    100,
    async (scenario) => {
      const { recorder, heard, versions } = await new RecordingPlayer(scenario, subject).playAll(
        scenario.script,
      );
      if (!recorder) return;
      const probe = new Probe();
      const uses = [jest.spyOn(probe.sensor, 'getValue'), jest.spyOn(probe.sensor, 'subscribe')];
      const trees = versions.map((version) => buildTree(version, probe));
      const player = replay(JSON.stringify(recorder.take()), { trees });
      player.world.errors$.subscribe();
      const replayed = hear(player.world.events$);
      player.run();
      expect(replayed).toEqual(heard);
      expect(probe.takeEntries()).toEqual([]);
      expect(probe.held.size).toBe(0);
      for (const use of uses) expect(use).not.toHaveBeenCalled();
    },
    scenarios,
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

test('a reload may move an agent just after an async hook has written', async () => {
  const node = (kind: string, options: object, ...children: object[]) => ({
    kind,
    name: kind,
    options,
    children,
  });
  const writer = node('action', { init: { as: 'thenable', writes: { b: 0 } } });
  const tree = node(
    'selector',
    {},
    node('when', { key: 'b' }, writer),
    node('fromStream', { run: 20, stop: 35 }),
  );
  const branch = node('action', {
    init: { as: 'sync stream', ms: 10 },
    run: { as: 'timer', ms: 5, writes: { b: 2 }, writesLast: { b: 0 } },
    stop: { as: 'promise', ms: 20 },
  });
  const script = [
    { do: 'reload', edit: { edit: 'rename root', at: 23, pick: 45 } },
    { do: 'reload agent', edit: { edit: 'insert', at: 20, pick: 10, branch } },
    { do: 'write', values: { b: 2, c: 1, a: 1 } },
    { do: 'advance', ms: 60 },
  ] as never;
  const { turns } = await new RecordingPlayer({ setup: {}, tree, script } as never, 'nothing').playAll(
    script,
  );
  expect(turns.at(-1)!.after).toMatchObject({ destroyed: true, held: [] });
});
