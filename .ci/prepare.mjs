// npm builds a linked package, as examples/npc-server links this one, without installing its tools first.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/esbuild')) {
  execSync('npm ci --prefix . --include=dev --ignore-scripts', { stdio: 'inherit' });
}
