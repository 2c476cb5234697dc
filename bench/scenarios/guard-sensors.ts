// Each key of each guard is fed by a Subject of its own.
import { Subject, type Observable } from 'rxjs';
import { KEYS, type Key } from './guard-script.js';
import type { GuardAdapter, GuardSetup } from './guard.js';

/** Spawns the guards and subscribes them to their sensors. Returns what ends a frame. */
export type SensorAdapter = (
  setup: GuardSetup,
  sensorOf: (agent: number, key: Key) => Observable<number>,
) => () => void;

/** Turns each write into a sensor's reading. */
export function throughSensors(adapter: SensorAdapter, setup: GuardSetup): ReturnType<GuardAdapter> {
  const sensors = Array.from({ length: setup.agents }, () =>
    Object.fromEntries(KEYS.map((key) => [key, new Subject<number>()])),
  );
  return {
    write: (id, key, value) => sensors[id][key].next(value),
    endFrame: adapter(setup, (id, key) => sensors[id][key]),
  };
}

/** For an engine that takes no Observables: a subscriber makes the write. */
export const subscribedByHand =
  (guards: GuardAdapter): SensorAdapter =>
  (setup, sensorOf) => {
    const { write, endFrame } = guards(setup);
    for (let id = 0; id < setup.agents; id++)
      for (const key of KEYS) sensorOf(id, key).subscribe((value) => write(id, key, value));
    return endFrame;
  };
