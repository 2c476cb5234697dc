// Bundles code whose libraries are no dependencies of the package. They go inside, each with its licence.
import { readdirSync, readFileSync } from 'node:fs';
import { build } from 'esbuild';

function noticeOf(folder) {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) throw new Error(`${name} has no licence file to ship with it.`);
  return `/*! ${name} ${version}\n\n${readFileSync(`${folder}/${licence}`, 'utf8').replaceAll('*/', '* /')}*/\n`;
}

/** The text of a bundle that needs nothing else. */
export async function bundleWithLicences(entry, format, more = {}) {
  const options = { bundle: true, minify: true, write: false, metafile: true, target: 'es2022' };
  const { outputFiles, metafile } = await build({ ...options, entryPoints: [entry], format, ...more });
  const folders = Object.keys(metafile.inputs).flatMap(
    (file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [],
  );
  return [...new Set(folders)].map(noticeOf).join('') + outputFiles[0].text;
}
