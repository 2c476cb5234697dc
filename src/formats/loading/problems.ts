/** Something wrong or doubtful in a file. */
export interface Problem {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly message: string;
}

/** A problem as compilers write one. */
export function formatProblem({ file, line, column, message }: Problem): string {
  return `${file}:${line}:${column}: ${message}`;
}

/** All that is wrong with a tree file and those that it includes. */
export class TreeFileError extends Error {
  override readonly name = 'TreeFileError';

  constructor(readonly problems: readonly Problem[]) {
    super(problems.map(formatProblem).join('\n'));
  }
}

/** From top to bottom within each file. */
export function inOrder(problems: readonly Problem[]): Problem[] {
  const files = problems.map(({ file }) => file);
  return [...problems].sort(
    (a, b) => files.indexOf(a.file) - files.indexOf(b.file) || a.line - b.line || a.column - b.column,
  );
}
