import { record } from 'rx-behavior-tree/persistence';
import type { Attach } from '../../harness/overhead.js';
import type { spawnGuards } from './guard.js';

/** The whole world, with the default bound. */
export const adapter: Attach = (guards) => void record((guards as ReturnType<typeof spawnGuards>).world);
