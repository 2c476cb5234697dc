// Writes the generated files that are committed: NAME.parser.ts beside each NAME.peggy under src/.
// With --check it writes nothing, and fails if one is out of date.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import peggy from 'peggy';
import prettier from 'prettier';

async function emit(file, text) {
  const fresh = await prettier.format(text, { ...(await prettier.resolveConfig(file)), filepath: file });
  if (existsSync(file) && readFileSync(file, 'utf8') === fresh) return;
  if (!process.argv.includes('--check')) return writeFileSync(file, fresh);
  console.error(`${file} is out of date. Run "npm run generate".`);
  process.exitCode = 1;
}

for (const name of readdirSync('src', { recursive: true }).filter((name) => name.endsWith('.peggy'))) {
  const grammar = path.join('src', name);
  const options = { output: 'source', format: 'es', grammarSource: grammar };
  const header = `/* eslint-disable */\n// @ts-nocheck\n// Made from ${path.basename(name)} by "npm run generate".\n`;
  await emit(
    grammar.replace(/peggy$/, 'parser.ts'),
    header + peggy.generate(readFileSync(grammar, 'utf8'), options),
  );
}
