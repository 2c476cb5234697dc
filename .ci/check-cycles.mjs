// Fails if files of src/ import each other in a circle: any at run time, or a large one counting types.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';

const MAX_FILES_WITH_TYPES = 4;

const files = readdirSync('src', { recursive: true })
  .filter((name) => /\.tsx?$/.test(name))
  .map((name) => path.join('src', name));
const byStem = new Map(files.map((file) => [file.replace(/\.tsx?$/, ''), file]));

function importsOf(file) {
  const { statements } = ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest);
  return statements.flatMap(({ moduleSpecifier, importClause, isTypeOnly }) => {
    if (!moduleSpecifier?.text.startsWith('.')) return [];
    const target = byStem.get(path.join(path.dirname(file), moduleSpecifier.text.replace(/\.js$/, '')));
    return target ? [{ target, isType: isTypeOnly || importClause?.isTypeOnly }] : [];
  });
}

const imports = new Map(files.map((file) => [file, importsOf(file)]));

function reachableFrom(start, counts) {
  const targets = (file) => imports.get(file).flatMap((each) => (counts(each) ? [each.target] : []));
  const reached = new Set(targets(start));
  for (const file of reached) for (const target of targets(file)) reached.add(target);
  return reached;
}

/** The groups of more than `limit` files that can all reach each other. */
function cycles(limit, counts) {
  const reach = new Map(files.map((file) => [file, reachableFrom(file, counts)]));
  const groups = files.map((file) =>
    [...reach.get(file)].filter((other) => reach.get(other).has(file)).sort(),
  );
  return new Set(groups.filter((group) => group.length > limit).map((group) => group.join('\n  ')));
}

const problems = [
  ...[...cycles(0, ({ isType }) => !isType)].map((group) => `An import cycle at run time:\n  ${group}`),
  ...[...cycles(MAX_FILES_WITH_TYPES, () => true)].map(
    (group) => `An import cycle of more than ${MAX_FILES_WITH_TYPES} files, counting types:\n  ${group}`,
  ),
];
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
