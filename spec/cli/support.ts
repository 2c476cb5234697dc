import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { main } from '../../src/cli/main.js';

let folder: string;
beforeAll(() => void (folder = mkdtempSync(join(tmpdir(), 'rxbt-'))));
afterAll(() => rmSync(folder, { recursive: true }));

/** Writes a file into a scratch folder, and returns its path. */
export function file(name: string, text: string | Buffer): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

/** A BehaviorTree.CPP file with one tree. */
export const xml = (body: string, head = '') =>
  `<root BTCPP_format="4" main_tree_to_execute="Main">${head}<BehaviorTree ID="Main">${body}</BehaviorTree></root>`;

/** Runs the command line in this process. The scratch folder is left out of what it prints. */
export async function rxbt(...args: string[]) {
  const printed = { out: '', err: '' };
  const into = (name: 'out' | 'err') => ({
    write: (text: string) => (printed[name] += text.replaceAll(folder + sep, '')),
  });
  const code = await main(args, { stdout: into('out'), stderr: into('err') });
  return { code, ...printed };
}

/** The lines of a timeline, without their padding. */
export const linesOf = (out: string) =>
  out
    .trimEnd()
    .split('\n')
    .map((line) => line.trim().replace('  ', ' '));
