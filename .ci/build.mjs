// Builds dist/. The entries are the `exports` of package.json: "./name" is src/name/index.ts.
//
//   dist/types  declarations, from tsc
//   dist/esm    one module a source file, which bundlers tree-shake. From tsc too, which alone can put the
//               values of the runtime's const enums into each file.
//   dist/cjs    core.js, one bundle that every entry requires. Inside a bundle a call or a constant from
//               another file is a plain reference, where file-by-file CommonJS makes it a property load.
//               rxbt.js, the command line, is built only here.
//
// The inspector's view is one bundle in both, and its served page is a string in the code, so that a bundled
// server needs no file beside it.
import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
  existsSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { build } from 'esbuild';
import { bundleView } from './build-view.mjs';

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
const subpaths = Object.keys(exports)
  .filter((key) => key !== '.' && !key.endsWith('.json'))
  .map((key) => key.slice('./'.length));
const barrels = ['index', 'internal'].filter((name) => existsSync(`src/${name}.ts`));

const commonJs = {
  target: 'es2022',
  logLevel: 'warning',
  bundle: true,
  format: 'cjs',
  platform: 'node',
  packages: 'external',
  supported: { 'dynamic-import': false },
};

const page = JSON.stringify(await bundleView('src/inspector/page/main.ts', 'iife'));
const pageModule = `export const pageScript = async () => ${page};`;
const builtPage = {
  name: 'built-page',
  setup: (bundler) =>
    bundler.onLoad({ filter: /page-script\.ts$/ }, () => ({
      contents: pageModule,
    })),
};

/** Leaves what lies outside a subpath's folder out of its bundle, so that no code is shipped twice. */
function shareCode(subpath) {
  const resolve = ({ path: specifier, resolveDir, kind }) => {
    if (kind === 'entry-point') return undefined;
    const target = path.relative('src', path.resolve(resolveDir, specifier));
    const [top, file] = target.split(path.sep);
    if (top === 'inspector' && file === 'view') return { path: './inspector-view.js', external: true };
    if (top === subpath) return undefined;
    if (barrels.includes(path.basename(top, '.js'))) return { path: './core.js', external: true };
    if (subpaths.includes(top) && file === 'index.js') return { path: `./${top}.js`, external: true };
    return { errors: [{ text: `Import src/${target} through src/index.ts or src/internal.ts.` }] };
  };
  return { name: 'share-code', setup: (bundler) => bundler.onResolve({ filter: /^\./ }, resolve) };
}

async function publicNames() {
  const options = { ...commonJs, format: 'esm', entryPoints: ['src/index.ts'], write: false, metafile: true };
  const { metafile } = await build(options);
  return Object.values(metafile.outputs)[0].exports;
}

function replaceIn(files, pattern, replacement) {
  for (const file of files) writeFileSync(file, readFileSync(file, 'utf8').replace(pattern, replacement));
}

const filesIn = (folder, suffix) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(suffix))
    .map((name) => path.join(folder, name));

rmSync('dist', { recursive: true, force: true });

const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
execFileSync(process.execPath, [tsc, '-p', '.ci/tsconfig.build.json'], { stdio: 'inherit' });
for (const folder of [
  'esm/inspector/page',
  'esm/inspector/view',
  'types/inspector/page',
  'types/inspector/view',
])
  rmSync(`dist/${folder}`, { recursive: true });
writeFileSync('dist/esm/inspector/server/page-script.js', pageModule);
mkdirSync('dist/esm/inspector/view');
writeFileSync('dist/esm/inspector/view/mount.js', await bundleView('src/inspector/view/mount.tsx', 'esm'));
writeFileSync('dist/esm/package.json', JSON.stringify({ type: 'module', sideEffects: false }));

// For Node, esbuild takes jsonc-parser's UMD main, whose inner requires no bundler can follow.
replaceIn(filesIn('dist/esm', '.js'), "from 'jsonc-parser'", "from 'jsonc-parser/lib/esm/main.js'");
// "moduleResolution": "node10" cannot find pure-rand's types, and no public type needs them.
replaceIn(
  filesIn('dist/types', '.d.ts'),
  /^import type \{ (\w+) \} from 'pure-rand\/.*$/gm,
  'type $1 = unknown;',
);

const core = barrels.map((name) => `export * from './${name}.js';`).join('\n');
await build({
  ...commonJs,
  stdin: { contents: core, resolveDir: 'src' },
  outfile: 'dist/cjs/core.js',
  // Keeps names and lines. Constants are folded and functions get shorter, so V8 inlines more of them.
  minifySyntax: true,
  // esbuild leaves this out when the entry is no file.
  banner: { js: "'use strict';" },
  // Values in place of esbuild's getters, which the other entries would call at each use of an import.
  footer: {
    js: "module.exports = Object.defineProperty({ ...module.exports }, '__esModule', { value: true });",
  },
});

// Plain assignments: Node finds them as named exports for `import`, and reading one calls no getter.
const assignments = (await publicNames()).map((name) => `exports.${name} = core.${name};\n`);
writeFileSync(
  'dist/cjs/index.js',
  `'use strict';
Object.defineProperty(exports, '__esModule', { value: true });
const core = require('./core.js');
${assignments.join('')}`,
);

for (const name of subpaths) {
  const entryPoints = [`src/${name}/index.ts`];
  await build({
    ...commonJs,
    entryPoints,
    outfile: `dist/cjs/${name}.js`,
    plugins: [shareCode(name), builtPage],
  });
}
writeFileSync('dist/cjs/inspector-view.js', await bundleView('src/inspector/view/mount.tsx', 'cjs'));

await build({
  ...commonJs,
  entryPoints: ['src/cli/bin.ts'],
  outfile: 'dist/cjs/rxbt.js',
  plugins: [shareCode('cli')],
});

copyFileSync('src/formats/json/tree.schema.json', 'dist/tree.schema.json');
