import { KEYS } from '../scenarios/guard-script.js';
import { BEST_PEERS, guardVariant, LIKE_DENSE, type GuardAdapter } from '../scenarios/guard.js';

const spare = Object.fromEntries(Array.from({ length: 200 - KEYS.length }, (_, key) => [`spare${key}`, key]));
const allKeys = { ...spare, ...Object.fromEntries(KEYS.map((key) => [key, 0])) };

/** Keys that no condition reads should not slow those that one does. */
export const workload = guardVariant(
  'guard',
  { ...LIKE_DENSE, peers: BEST_PEERS, summary: 'dense, with 200 keys in place of 4' },
  (adapter: GuardAdapter, setup) =>
    adapter({ ...setup, spare, sensesOf: (id) => Object.assign({ ...allKeys }, setup.sensesOf(id)) }),
);
