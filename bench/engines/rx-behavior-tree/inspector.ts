import { serveInspector } from 'rx-behavior-tree/inspector';
import type { Attach } from '../../harness/overhead.js';
import type { spawnGuards } from './guard.js';

/** A server that no view connects to. It keeps every agent's switches all the same. */
export const adapter: Attach = async (guards) =>
  (await serveInspector((guards as ReturnType<typeof spawnGuards>).world)).close;
