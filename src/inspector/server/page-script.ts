import { join } from 'node:path';
import { build } from 'esbuild';

const ENTRIES = { page: '../page/main.ts', editor: '../editor/mount.tsx' };

/** One of the page's scripts. From the source it is built on demand; the package has the built texts in place of this file. */
export async function pageScript(name: keyof typeof ENTRIES): Promise<string> {
  const entryPoints = [join(__dirname, ENTRIES[name])];
  const { outputFiles } = await build({
    entryPoints,
    bundle: true,
    write: false,
    format: 'esm',
    target: 'es2022',
  });
  return outputFiles[0]!.text;
}
