import { describe } from '../../internal.js';
import type { Evaluate, Operators } from './operators.js';

/** Numbers closer than this are equal: the precision of a C++ `float`. */
export const EPSILON = 2 ** -23;

/** A port's constant is text, so text that spells a number or a truth value counts as one. */
function toNumber(value: unknown): number {
  if (typeof value === 'number') return value;
  if (typeof value === 'boolean') return Number(value);
  if (typeof value === 'string') {
    if (/^(true|false)$/i.test(value)) return Number(value.toLowerCase() === 'true');
    if (value.trim() !== '' && !Number.isNaN(Number(value))) return Number(value);
  }
  throw new TypeError(`The script needs a number, but has ${describe(value)}.`);
}

function toInteger(value: unknown): bigint {
  const number = toNumber(value);
  if (Number.isInteger(number)) return BigInt(number);
  throw new TypeError(`A bitwise operator needs a whole number, but has ${describe(value)}.`);
}

/** Whether a script's value counts as true: all but 0, `false`, text that spells either, and empty text. */
export function isScriptTrue(value: unknown): boolean {
  return typeof value === 'string' ? !/^(false|0*\.?0*)$/i.test(value) : Boolean(value);
}

/** Negative, zero or positive. */
function order(a: unknown, b: unknown): number {
  if (a === b) return 0;
  if (typeof a === 'string' && typeof b === 'string') return a < b ? -1 : 1;
  return toNumber(a) - toNumber(b);
}

const isEqual = (a: unknown, b: unknown) => Math.abs(order(a, b)) < EPSILON;

/** The comparisons, which can be chained. */
export const COMPARISONS: Readonly<Record<string, (a: unknown, b: unknown) => boolean>> = {
  '==': isEqual,
  '!=': (a, b) => !isEqual(a, b),
  '<': (a, b) => order(a, b) < 0,
  '<=': (a, b) => order(a, b) <= 0,
  '>': (a, b) => order(a, b) > 0,
  '>=': (a, b) => order(a, b) >= 0,
};

const BINARY: typeof COMPARISONS | Record<string, (a: unknown, b: unknown) => unknown> = {
  ...COMPARISONS,
  '||': (a, b) => isScriptTrue(a) || isScriptTrue(b),
  '&&': (a, b) => isScriptTrue(a) && isScriptTrue(b),
  '|': (a, b) => Number(toInteger(a) | toInteger(b)),
  '^': (a, b) => Number(toInteger(a) ^ toInteger(b)),
  '&': (a, b) => Number(toInteger(a) & toInteger(b)),
  '..': (a, b) => String(a) + String(b),
  '+': (a, b) => (typeof a === 'string' && typeof b === 'string' ? a + b : toNumber(a) + toNumber(b)),
  '-': (a, b) => toNumber(a) - toNumber(b),
  '*': (a, b) => toNumber(a) * toNumber(b),
  '/': (a, b) => toNumber(a) / toNumber(b),
};

/** BehaviorTree.CPP's operators. Both sides are always worked out. */
export const SCRIPT_OPERATORS: Operators = {
  key: (key, name) => (bb) => {
    const value = bb[key];
    if (value === undefined) throw new Error(`The script reads "${name}", which has no value.`);
    return value;
  },
  isTrue: isScriptTrue,
  unary: {
    '!': (a) => (bb, ctx) => !isScriptTrue(a(bb, ctx)),
    '-': (a) => (bb, ctx) => 0 - toNumber(a(bb, ctx)),
    '~': (a) => (bb, ctx) => Number(~toInteger(a(bb, ctx))),
  },
  binary: Object.fromEntries(
    Object.entries(BINARY).map(([operator, apply]) => [
      operator,
      (a: Evaluate, b: Evaluate): Evaluate =>
        (bb, ctx) =>
          apply(a(bb, ctx), b(bb, ctx)),
    ]),
  ),
  withConstant: {
    '==': (a, b) => (bb, ctx) => isEqual(a(bb, ctx), b),
    '!=': (a, b) => (bb, ctx) => !isEqual(a(bb, ctx), b),
    '<': (a, b) => (bb, ctx) => order(a(bb, ctx), b) < 0,
    '<=': (a, b) => (bb, ctx) => order(a(bb, ctx), b) <= 0,
    '>': (a, b) => (bb, ctx) => order(a(bb, ctx), b) > 0,
    '>=': (a, b) => (bb, ctx) => order(a(bb, ctx), b) >= 0,
  },
};
