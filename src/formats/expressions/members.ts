import type { Values } from '../../internal.js';
import { resembles, slipHint } from '../loading/spelling.js';
import type { Evaluate } from './operators.js';

/** A field or a getter, but nothing that every object has. Functions have no members here, since `prototype` is one. */
export function memberOf(object: unknown, name: unknown): unknown {
  if (typeof object !== 'string' && (typeof object !== 'object' || object === null)) return undefined;
  const key = typeof name === 'string' || typeof name === 'number' ? name : String(name);
  if (Object.hasOwn(object as object, key)) return (object as Values)[key];
  const value = key in Object.prototype ? undefined : (object as Values)[key];
  // It would always be truthy.
  if (typeof value === 'function')
    throw new TypeError(`"${key}" is a method, which an expression cannot call. Supply one in "functions".`);
  return value;
}

function namesIn(object: object | null): string[] {
  return object === null || object === Object.prototype
    ? []
    : [...Object.getOwnPropertyNames(object), ...namesIn(Object.getPrototypeOf(object))];
}

/** `self.name`. A member may well be missing, but not one that resembles another. */
export function memberOfSelf(readSelf: Evaluate, name: string): Evaluate {
  const checked = new WeakSet<object>();
  return (bb, ctx) => {
    const self = readSelf(bb, ctx);
    const value = memberOf(self, name);
    if (value !== undefined || typeof self !== 'object' || !self || name in self || checked.has(self))
      return value;
    const hint = slipHint(name, namesIn(self), resembles);
    if (hint)
      throw new TypeError(
        `"self" has no member "${name}".${hint} If it may be missing, write self?.${name}.`,
      );
    checked.add(self);
    return undefined;
  };
}
