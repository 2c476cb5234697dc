import { keyGetter } from '../../internal.js';
import type { Values } from '../../internal.js';
import type { Syntax } from './terms.js';

/** A compiled expression. `ctx` is chosen by the caller: some names read from it, and a script writes with its `set`. */
export type Evaluate<C = unknown> = (bb: Readonly<Values>, ctx: C) => unknown;

/** The operators of one syntax. Each has a closure of its own, so that the JIT can inline it. */
export interface Operators {
  readonly syntax: Syntax;
  readonly key: (key: string, name: string) => Evaluate;
  readonly isTrue: (value: unknown) => boolean;
  readonly unary: Readonly<Record<string, (a: Evaluate) => Evaluate>>;
  readonly binary: Readonly<Record<string, (a: Evaluate, b: Evaluate) => Evaluate>>;
  /** Quicker forms, for a literal on the right. */
  readonly withConstant?: Readonly<Record<string, (a: Evaluate, b: unknown) => Evaluate>>;
  /** For scripts: the comparisons, which can be chained, and the conversion of an assigned value. */
  readonly comparisons?: Readonly<Record<string, (a: unknown, b: unknown) => boolean>>;
  readonly coerceToTypeOf?: (value: unknown, current: unknown) => unknown;
}

/** The types pretend that operands are numbers; JavaScript's own rules apply to whatever they are. */
type Operand = (bb: Readonly<Values>, ctx: unknown) => number;
type Binary = (a: Operand, b: Operand) => Evaluate;

const isSame = (a: unknown, b: unknown) => (a ?? null) === (b ?? null);
const same: Binary = (a, b) => (bb, ctx) => isSame(a(bb, ctx), b(bb, ctx));
const different: Binary = (a, b) => (bb, ctx) => !isSame(a(bb, ctx), b(bb, ctx));

const unary: Record<string, (a: Operand) => Evaluate> = {
  '!': (a) => (bb, ctx) => !a(bb, ctx),
  '-': (a) => (bb, ctx) => -a(bb, ctx),
  '+': (a) => (bb, ctx) => +a(bb, ctx),
};

const binary: Record<string, Binary> = {
  '??': (a, b) => (bb, ctx) => a(bb, ctx) ?? b(bb, ctx),
  '||': (a, b) => (bb, ctx) => a(bb, ctx) || b(bb, ctx),
  '&&': (a, b) => (bb, ctx) => a(bb, ctx) && b(bb, ctx),
  '==': same,
  '===': same,
  '!=': different,
  '!==': different,
  '<': (a, b) => (bb, ctx) => a(bb, ctx) < b(bb, ctx),
  '<=': (a, b) => (bb, ctx) => a(bb, ctx) <= b(bb, ctx),
  '>': (a, b) => (bb, ctx) => a(bb, ctx) > b(bb, ctx),
  '>=': (a, b) => (bb, ctx) => a(bb, ctx) >= b(bb, ctx),
  '+': (a, b) => (bb, ctx) => a(bb, ctx) + b(bb, ctx),
  '-': (a, b) => (bb, ctx) => a(bb, ctx) - b(bb, ctx),
  '*': (a, b) => (bb, ctx) => a(bb, ctx) * b(bb, ctx),
  '/': (a, b) => (bb, ctx) => a(bb, ctx) / b(bb, ctx),
  '%': (a, b) => (bb, ctx) => a(bb, ctx) % b(bb, ctx),
};

const withConstant: Record<string, (a: Operand, b: number) => Evaluate> = {
  '==': (a, b) => (bb, ctx) => isSame(a(bb, ctx), b),
  '!=': (a, b) => (bb, ctx) => !isSame(a(bb, ctx), b),
  '<': (a, b) => (bb, ctx) => a(bb, ctx) < b,
  '<=': (a, b) => (bb, ctx) => a(bb, ctx) <= b,
  '>': (a, b) => (bb, ctx) => a(bb, ctx) > b,
  '>=': (a, b) => (bb, ctx) => a(bb, ctx) >= b,
};

/** JavaScript's operators, except that `==` converts nothing and `null` equals `undefined`. */
export const JS_OPERATORS = {
  syntax: 'js',
  key: keyGetter,
  isTrue: Boolean,
  unary,
  binary,
  withConstant,
} as Operators;
