import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

setFlagsFromString('--expose-gc');
const collect: () => void = runInNewContext('gc');

/** How many of these a full collection leaves. */
export async function survivorsOf(references: WeakRef<object>[]): Promise<number> {
  // A WeakRef holds on to its target until the task that made it has ended.
  await new Promise((resolve) => setImmediate(resolve));
  collect();
  return references.filter((reference) => reference.deref() !== undefined).length;
}
