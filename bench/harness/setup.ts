import { execSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OURS } from './catalog.js';

const bench = join(__dirname, '..');
const library = join(bench, '..');

function shell(command: string, cwd: string): void {
  execSync(command, { cwd, stdio: 'inherit' });
}

/** Installs the peers unless they match the lock file, and links the library in beside them. */
export function install(): void {
  const lock = readFileSync(join(bench, 'package-lock.json'), 'utf8');
  const stamp = join(bench, 'node_modules', '.installed-lock');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== lock) {
    shell('npm ci --ignore-scripts --no-audit --no-fund', bench);
    writeFileSync(stamp, lock);
  }
  // A `file:..` dependency would copy the library's manifest into the lock file, to go stale there.
  const link = join(bench, 'node_modules', OURS);
  if (!existsSync(link)) symlinkSync('../..', link, 'junction');
}

/** Builds the package, which is what gets measured. */
export function buildLibrary(): void {
  shell('npm run --silent build', library);
}

/** Compiles the benchmark, so that no compiler shares a heap with the engines. Returns the cell's script. */
export function compile(checkTypes: boolean): string {
  // A folder for each run, so that two runs can overlap.
  const folder = join('dist', String(process.pid));
  process.on('exit', () => rmSync(join(bench, folder), { recursive: true, force: true }));
  shell(`npx tsc --outDir ${folder}${checkTypes ? '' : ' --noCheck'}`, bench);
  return join(bench, folder, 'harness', 'cell.js');
}
