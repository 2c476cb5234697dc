import { KEYS } from '../../scenarios/guard-script.js';
import type { SensorAdapter } from '../../scenarios/guard-sensors.js';
import { guardTree, spawnGuards } from './guard.js';

/** Each sensor is connected to its key. */
export const adapter: SensorAdapter = (setup, sensorOf) => {
  const { guards, endFrame } = spawnGuards(setup, [guardTree(setup)]);
  guards.forEach(({ blackboard }, id) => {
    for (const key of KEYS) blackboard.connect(key, sensorOf(id, key));
  });
  return endFrame;
};
