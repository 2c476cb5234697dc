// Writes the generated files that are committed: NAME.parser.ts beside each NAME.peggy under src/, and
// the JSON Schema of tree files. With --check it writes nothing, and fails if one is out of date.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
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

const bundle = { entryPoints: ['src/formats/json/schema.ts'], bundle: true, format: 'esm', write: false };
const [{ text }] = buildSync(bundle).outputFiles;
const { treeSchema } = await import(`data:text/javascript,${encodeURIComponent(text)}`);
await emit('src/formats/json/tree.schema.json', JSON.stringify(treeSchema()));
