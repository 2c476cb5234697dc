import { checkObject, refuse } from '../support/checks.js';
import type { Values } from '../api/blackboard.js';

/** Stands among a tree's defaults for a key that is worked out from the others. */
export class Derivation {
  constructor(readonly project: (bb: Values) => unknown) {
    Object.freeze(this);
  }
}

/**
 * Adds derived keys to a tree's defaults. One is worked out whenever it is read, so it is never out of date,
 * and whoever reads it subscribes to the keys behind it. Call it again for keys that build on these.
 */
export function derive<B extends object, D extends object>(
  defaults: B,
  derived: { [K in keyof D]: (bb: Readonly<B>) => D[K] },
): B & Readonly<D> {
  checkObject('derive: the defaults', defaults);
  checkObject('derive: the derived keys', derived);
  const entries = Object.entries(derived).map(([name, project]) => {
    if (typeof project !== 'function')
      refuse(`The derived key "${name}"`, 'a function of the blackboard', project);
    if (Object.hasOwn(defaults, name))
      throw new Error(`Key "${name}" has a default, so it cannot also be derived.`);
    return [name, new Derivation(project as Derivation['project'])];
  });
  return { ...defaults, ...Object.fromEntries(entries) };
}
