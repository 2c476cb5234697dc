// Bundles the village from source and serves it on loopback. PORT chooses the port; by default it is a free one.
import { context } from 'esbuild';

const bundler = await context({
  absWorkingDir: import.meta.dirname,
  entryPoints: ['index.html', 'style.css', 'main.ts'],
  loader: { '.html': 'copy' },
  // From the installed package, a bundler picks this entry by itself.
  alias: { 'rx-behavior-tree/inspector': '../../src/inspector/browser.ts' },
  bundle: true,
  splitting: true,
  format: 'esm',
  sourcemap: true,
  outdir: 'dist',
  write: false,
  logLevel: 'warning',
});
await bundler.rebuild();
const { port } = await bundler.serve({ host: '127.0.0.1', port: Number(process.env.PORT ?? 0) });
console.log(`The village is at http://127.0.0.1:${port}/ (Ctrl+C stops it)`);
