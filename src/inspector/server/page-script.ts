import { join } from 'node:path';
import { build } from 'esbuild';

/** The page's script. From the source it is built on demand; the package has the built text in place of this file. */
export async function pageScript(): Promise<string> {
  const entryPoints = [join(__dirname, '../page/main.ts')];
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false, target: 'es2022' });
  return outputFiles[0]!.text;
}
