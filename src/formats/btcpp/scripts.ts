import type { Blackboard } from '../../index.js';
import { labelled, refuse } from '../../internal.js';
import type { Values } from '../../internal.js';
import { compileExpression, ExpressionError, scriptOperators } from '../expressions/index.js';
import type { Operators } from '../expressions/index.js';
import type { Build } from '../loading/build.js';
import type { Board } from './board.js';
import { positionInValue } from './xml.js';
import type { Attribute } from './xml.js';

/** A script whose names are bound to one blackboard. */
export interface Script {
  /** It needs the blackboard only if it `assigns`. */
  readonly evaluate: (bb: Values, blackboard?: Blackboard<Values>) => unknown;
  readonly assigns: boolean;
  /** Its value is always `true` or `false`. */
  readonly isBoolean?: boolean;
}

const BROKEN: Script = { evaluate: () => false, assigns: false };
const BOOLEAN_OPERATORS: readonly unknown[] = ['!', '&&', '||', '==', '!=', '<', '<=', '>', '>='];
/** How many compiled scripts are cached for a key that holds a script. */
const MAX_CACHED = 64;

/** Compiles scripts, each once for each blackboard. */
export class Scripts {
  private readonly compiled = new Map<Board, Map<string, Script>>();
  private readonly operators: Operators;

  constructor(private readonly build: Build) {
    this.operators = scriptOperators(build.options.enums);
  }

  /** Compiles the script in an attribute, and reports its errors. */
  read(attribute: Attribute, board: Board): Script {
    if (!this.compiled.has(board)) this.compiled.set(board, new Map());
    const known = this.compiled.get(board)!;
    try {
      const { value } = attribute;
      if (!known.has(value))
        known.set(
          value,
          this.compile(value, (name, isWrite) => board.use(name, attribute, isWrite)),
        );
      return known.get(value)!;
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      this.build.error(positionInValue(attribute, error.offset), `In "${attribute.name}": ${error.message}`);
      return BROKEN;
    }
  }

  /** A script whose text is read from a key at run time. It can name only keys that the tree has. */
  fromKey(key: string, { value: label }: Attribute, board: Board): Script {
    const known = new Map<string, Script>();
    const keyOf = (name: string) => {
      if (board.has(name)) return name;
      throw new Error(`The script in key "${key}" names "${name}". Give that key a default in "blackboard".`);
    };
    const evaluate: Script['evaluate'] = (bb, blackboard) => {
      const text = bb[key];
      if (typeof text !== 'string') refuse(`Key "${key}"`, 'the text of a script', text);
      if (known.size > MAX_CACHED) known.clear();
      if (!known.has(text)) known.set(text, this.compile(text, keyOf));
      const script = known.get(text)!;
      if (script.assigns && !blackboard)
        throw new Error(`Key "${key}" holds the script of a condition, which cannot assign.`);
      return script.evaluate(bb, blackboard);
    };
    return { evaluate: labelled(evaluate, label), assigns: false };
  }

  private compile(text: string, keyOf: (name: string, isWrite: boolean) => string): Script {
    const { enums = {} } = this.build.options;
    const { evaluate, assigns, operator } = compileExpression<Blackboard<Values>>(text, this.operators, {
      meaningOf: (name, _, isWrite) =>
        Object.hasOwn(enums, name) ? { constant: enums[name] } : keyOf(name, isWrite),
    });
    return { evaluate, assigns, isBoolean: BOOLEAN_OPERATORS.includes(operator) } as Script;
  }
}
