import { labelled } from '../../internal.js';
import { MAX_EXPRESSION } from '../loading/limits.js';
import { parse, SyntaxError as ParseError } from './expression.parser.js';
import { memberOf, memberOfSelf } from './members.js';
import type { Evaluate, Operators } from './operators.js';
import { ExpressionError } from './terms.js';
import type { Syntax, Term } from './terms.js';

/** What a name stands for: a key, a constant, or something that is read from `ctx`. */
type Meaning<C> = string | { readonly constant: unknown } | { readonly read: Evaluate<C> };

/** What the names in an expression mean. Each `offset` is within the expression. */
export interface Names<C> {
  meaningOf(name: string, offset: number, isWrite: boolean): Meaning<C>;
  /** Compiles a function call. Only the `'js'` syntax has calls. */
  call?(name: string, offset: number, args: readonly Evaluate<C>[]): Evaluate<C>;
}

/** The `ctx` of a script that assigns: the blackboard that `bb` reads from. */
interface Writer {
  set(key: string, value: unknown): void;
}

/** A compiled expression or script. */
interface Expression<C> {
  readonly evaluate: Evaluate<C>;
  /** Whether it contains an assignment. */
  readonly assigns: boolean;
  /** The operator that gives its value, if it is unary or binary. */
  readonly operator: string | undefined;
}

/** Turns terms into closures. */
class Compiler {
  assigns = false;

  constructor(
    private readonly operators: Operators,
    private readonly names: Names<unknown>,
  ) {}

  compile(term: Term): Evaluate {
    const { type, value } = term;
    if (type === 'literal') return () => value;
    if (type === 'name') return this.read(term);
    if (type === 'assign') return this.assign(term);
    const parts = term.parts.map((part) => this.compile(part));
    const [a, b, c] = parts as [Evaluate, Evaluate, Evaluate];
    const { unary, binary, withConstant, isTrue } = this.operators;
    switch (type) {
      case 'member': {
        const [owner, { type, value: name }] = term.parts as [Term, Term];
        if (value === '.' && owner.type === 'name' && owner.value === 'self')
          return memberOfSelf(a, name as string);
        return type === 'literal'
          ? (bb, ctx) => memberOf(a(bb, ctx), name)
          : (bb, ctx) => memberOf(a(bb, ctx), b(bb, ctx));
      }
      case 'call':
        return this.names.call!(value as string, term.offset, parts);
      case 'unary':
        return unary[value as string]!(a);
      case 'binary': {
        const right = term.parts[1]!;
        const quick = right.type === 'literal' ? withConstant?.[value as string] : undefined;
        return quick ? quick(a, right.value) : binary[value as string]!(a, b);
      }
      case 'conditional':
        return (bb, ctx) => (isTrue(a(bb, ctx)) ? b(bb, ctx) : c(bb, ctx));
      case 'statements':
        return (bb, ctx) => parts.reduce<unknown>((_, step) => step(bb, ctx), undefined);
      case 'chain':
        return (bb, ctx) => {
          let left = a(bb, ctx);
          return (value as string[]).every((operator, index) =>
            this.operators.comparisons![operator]!(left, (left = parts[index + 1]!(bb, ctx))),
          );
        };
    }
  }

  private read({ value, offset }: Term): Evaluate {
    const meaning = this.names.meaningOf(value as string, offset, false);
    if (typeof meaning === 'object') return 'read' in meaning ? meaning.read : () => meaning.constant;
    return this.operators.key(meaning, value as string);
  }

  private assign({ value: operator, parts }: Term): Evaluate {
    const [target, source] = parts as [Term, Term];
    const key = this.names.meaningOf(target.value as string, target.offset, true);
    if (typeof key !== 'string')
      throw new ExpressionError(`"${target.value}" is a constant, so it cannot be assigned.`, target.offset);
    this.assigns = true;
    const update = this.operators.binary[(operator as string).slice(0, -1)];
    const evaluate = update ? update(this.read(target), this.compile(source)) : this.compile(source);
    const { coerceToTypeOf } = this.operators;
    return (bb, ctx) => {
      const value = coerceToTypeOf!(evaluate(bb, ctx), bb[key]);
      (ctx as Writer).set(key, value);
      return value;
    };
  }
}

function parseTerm(text: string, syntax: Syntax): Term {
  if (text.length > MAX_EXPRESSION)
    throw new ExpressionError(
      `The expression has more than ${MAX_EXPRESSION.toLocaleString('en')} characters.`,
      0,
    );
  try {
    return parse(text, { syntax }) as Term;
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const { message, location } = error as unknown as Error & { location: { start: { offset: number } } };
    throw new ExpressionError(message, location.start.offset);
  }
}

/** Compiles an expression or a script. Throws an `ExpressionError` if it is invalid. */
export function compileExpression<C = void>(
  text: string,
  operators: Operators,
  names: Names<C>,
): Expression<C> {
  const compiler = new Compiler(operators, names as Names<unknown>);
  const term = parseTerm(text, operators.syntax);
  const evaluate = labelled(compiler.compile(term), text);
  const operator = term.type === 'unary' || term.type === 'binary' ? (term.value as string) : undefined;
  return { evaluate, assigns: compiler.assigns, operator };
}
