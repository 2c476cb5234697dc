export { compileExpression } from './compile.js';
export type { Evaluate } from './operators.js';
export { isScriptTrue } from './script-operators.js';
export { ExpressionError } from './terms.js';
