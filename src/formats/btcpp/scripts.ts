import type { Blackboard } from '../../index.js';
import type { Values } from '../../internal.js';
import { compileExpression, ExpressionError } from '../expressions/index.js';
import type { Build } from '../loading/build.js';
import type { Board } from './board.js';
import { spotIn } from './xml.js';
import type { Attribute } from './xml.js';

/** A script whose names are bound to one blackboard. */
export interface Script {
  /** It needs the blackboard only if it `assigns`. */
  readonly evaluate: (bb: Values, blackboard?: Blackboard<Values>) => unknown;
  readonly assigns: boolean;
}

const BROKEN: Script = { evaluate: () => false, assigns: false };

/** Compiles scripts, each once for each blackboard. */
export class Scripts {
  private readonly compiled = new Map<Board, Map<string, Script>>();

  constructor(private readonly build: Build) {}

  /** The script in an attribute. A faulty one is reported. */
  read(attribute: Attribute, board: Board): Script {
    if (!this.compiled.has(board)) this.compiled.set(board, new Map());
    const known = this.compiled.get(board)!;
    const script = known.get(attribute.value) ?? this.compile(attribute, board);
    if (script !== BROKEN) known.set(attribute.value, script);
    return script;
  }

  private compile(attribute: Attribute, board: Board): Script {
    const { enums = {} } = this.build.options;
    try {
      const { evaluate, writes } = compileExpression<Blackboard<Values>>(
        attribute.value,
        'script',
        (name, _, isWrite) =>
          Object.hasOwn(enums, name) ? { constant: enums[name] } : board.use(name, attribute, isWrite),
      );
      return { evaluate: evaluate as Script['evaluate'], assigns: writes.size > 0 };
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      this.build.error(spotIn(attribute, error.offset), `In "${attribute.name}": ${error.message}`);
      return BROKEN;
    }
  }
}
