import { createActor, type Snapshot } from 'xstate';
import { change } from '../../scenarios/guard-polling.js';
import type { SaveAdapter } from '../../scenarios/save.js';
import { guardMachine, STEP } from './guard.js';

/** A persisted snapshot for each actor. */
export const adapter: SaveAdapter = (setup) => {
  const machine = guardMachine(setup);
  const actors = Array.from({ length: setup.agents }, (_, id) =>
    createActor(machine, { input: { id, senses: setup.sensesOf(id), branch: -1 } }).start(),
  );
  for (const actor of actors) actor.send(STEP);
  return {
    save: () => JSON.stringify(actors.map((actor) => actor.getPersistedSnapshot())),
    restore(text) {
      // The types ask for an input, which a restored actor ignores.
      const copies = (JSON.parse(text) as Snapshot<unknown>[]).map((snapshot) =>
        createActor(machine, { snapshot, input: undefined! }).start(),
      );
      return {
        write(id, key, value) {
          if (change(copies[id].getSnapshot().context.senses, key, value)) copies[id].send(STEP);
        },
        endFrame() {},
      };
    },
  };
};
