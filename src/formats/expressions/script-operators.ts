import { describe, keyGetter } from '../../internal.js';
import type { Evaluate, Operators } from './operators.js';

/** Numbers closer than this are equal: the precision of a C++ `float`. */
export const EPSILON = 2 ** -23;

/** The host's named constants. */
type Enums = Readonly<Record<string, number>>;

/** Converts a string to a number. It may be a boolean, the name of an enum, or begin with a number. */
function numberIn(text: string, enums: Enums): number | undefined {
  if (/^(true|false)$/i.test(text)) return Number(text.toLowerCase() === 'true');
  const number = Object.hasOwn(enums, text) ? enums[text] : Number(text) || parseFloat(text);
  return Number.isNaN(number) ? undefined : number;
}

/** Constants in ports are strings, so a string that holds a number or a boolean is converted. */
function toNumber(value: unknown, enums: Enums = {}): number {
  if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
  const number = typeof value === 'string' ? numberIn(value, enums) : undefined;
  if (number !== undefined) return number;
  throw new TypeError(`The script needs a number, but has ${describe(value)}.`);
}

function toInteger(value: unknown): bigint {
  const number = toNumber(value);
  if (Number.isInteger(number)) return BigInt(number);
  throw new TypeError(`A bitwise operator needs a whole number, but has ${describe(value)}.`);
}

/** Whether a script's value is true. False are 0, `false`, those two as strings, the empty string and no value. */
export function isScriptTrue(value: unknown): boolean {
  if (typeof value === 'boolean') return value;
  return typeof value === 'string' ? !/^(false|0*\.?0*)$/i.test(value) : Boolean(value) || value !== value;
}

/** Converts a string to the type of the value that it replaces, as BehaviorTree.CPP's typed entries do. */
export function coerceToTypeOf(value: unknown, current: unknown, enums: Enums = {}): unknown {
  const isTyped = typeof current === 'number' || typeof current === 'boolean';
  const number = isTyped && typeof value === 'string' ? numberIn(value, enums) : undefined;
  if (number === undefined) return value;
  return typeof current === 'boolean' && (number === 0 || number === 1) ? number === 1 : number;
}

function refuseUnset(name: string): never {
  throw new Error(`The script reads "${name}", which has no value.`);
}

type Apply = (a: unknown, b: unknown) => unknown;

const ARITHMETIC: Record<string, Apply> = {
  '|': (a, b) => Number(toInteger(a) | toInteger(b)),
  '^': (a, b) => Number(toInteger(a) ^ toInteger(b)),
  '&': (a, b) => Number(toInteger(a) & toInteger(b)),
  '..': (a, b) => String(a) + String(b),
  '+': (a, b) => (typeof a === 'string' && typeof b === 'string' ? a + b : toNumber(a) + toNumber(b)),
  '-': (a, b) => toNumber(a) - toNumber(b),
  '*': (a, b) => toNumber(a) * toNumber(b),
  '/': (a, b) => toNumber(a) / toNumber(b),
};

const applied =
  (apply: Apply) =>
  (a: Evaluate, b: Evaluate): Evaluate =>
  (bb, ctx) =>
    apply(a(bb, ctx), b(bb, ctx));

/** BehaviorTree.CPP's operators. `&&` and `||` do not short-circuit. */
export function scriptOperators(enums: Enums = {}): Operators {
  /** Negative, zero or positive. */
  const order = (a: unknown, b: unknown): number =>
    typeof a === 'number' && typeof b === 'number' ? (a === b ? 0 : a - b) : orderOfAny(a, b);
  const orderOfAny = (a: unknown, b: unknown): number => {
    if (a === b) return 0;
    if (typeof a === 'string' && typeof b === 'string') return a < b ? -1 : 1;
    return toNumber(a, enums) - toNumber(b, enums);
  };
  const isEqual = (a: unknown, b: unknown) => Math.abs(order(a, b)) <= EPSILON;
  const comparisons: Operators['comparisons'] = {
    '==': isEqual,
    '!=': (a, b) => !isEqual(a, b),
    '<': (a, b) => order(a, b) < 0,
    '<=': (a, b) => order(a, b) <= 0,
    '>': (a, b) => order(a, b) > 0,
    '>=': (a, b) => order(a, b) >= 0,
  };
  const binary = Object.entries({ ...comparisons, ...ARITHMETIC });
  return {
    syntax: 'script',
    key(key, name) {
      const get = keyGetter(key);
      return (bb) => {
        const value = get(bb);
        return value === undefined ? refuseUnset(name) : value;
      };
    },
    isTrue: isScriptTrue,
    unary: {
      '!': (a) => (bb, ctx) => !isScriptTrue(a(bb, ctx)),
      '-': (a) => (bb, ctx) => 0 - toNumber(a(bb, ctx)),
      '~': (a) => (bb, ctx) => Number(~BigInt(Math.trunc(toNumber(a(bb, ctx))))),
    },
    binary: {
      ...Object.fromEntries(binary.map(([operator, apply]) => [operator, applied(apply)])),
      '||': (a, b) => (bb, ctx) => (isScriptTrue(a(bb, ctx)) ? (b(bb, ctx), true) : isScriptTrue(b(bb, ctx))),
      '&&': (a, b) => (bb, ctx) =>
        isScriptTrue(a(bb, ctx)) ? isScriptTrue(b(bb, ctx)) : (b(bb, ctx), false),
    },
    withConstant: {
      '==': (a, b) => (bb, ctx) => isEqual(a(bb, ctx), b),
      '!=': (a, b) => (bb, ctx) => !isEqual(a(bb, ctx), b),
      '<': (a, b) => (bb, ctx) => order(a(bb, ctx), b) < 0,
      '<=': (a, b) => (bb, ctx) => order(a(bb, ctx), b) <= 0,
      '>': (a, b) => (bb, ctx) => order(a(bb, ctx), b) > 0,
      '>=': (a, b) => (bb, ctx) => order(a(bb, ctx), b) >= 0,
    },
    comparisons,
    coerceToTypeOf: (value, current) => coerceToTypeOf(value, current, enums),
  };
}
