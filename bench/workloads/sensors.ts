import { throughSensors } from '../scenarios/guard-sensors.js';
import { guardVariant, LIKE_DENSE } from '../scenarios/guard.js';

/** The cost of `connect`. */
export const workload = guardVariant(
  'guard-sensors',
  { ...LIKE_DENSE, summary: 'dense, with each key fed by a Subject' },
  throughSensors,
);
