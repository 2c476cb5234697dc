// The guard's tree as a file in each format. The host supplies the actions, by name.
import type { Workload } from '../harness/workload.js';
import { guardVariant, LIKE_DENSE, type GuardAdapter, type GuardSetup } from './guard.js';

/** Spawns guards whose tree is loaded from a text. */
export type FileAdapter = (setup: GuardSetup, text: string) => ReturnType<GuardAdapter>;

/** `dense`, from a file. The other engines' figures are those of `dense`. */
export const fileWorkload = (format: string, text: string): Workload<FileAdapter> =>
  guardVariant(
    'guard-files',
    { ...LIKE_DENSE, solo: true, summary: `dense, with the tree loaded from ${format}` },
    (adapter, setup) => adapter(setup, text),
  );
