// `npm run bench`. The method is in docs/performance.md.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Request } from './harness/cell.js';
import { readOptions, usage } from './harness/options.js';
import type { Cell, Result } from './harness/plan.js';
import { buildLibrary, compile, install } from './harness/setup.js';
import { fileNameOf, machine, save } from './harness/store.js';
import type { Finding } from './harness/workload.js';
import { printHeading, printResults } from './report/console.js';
import { writePage } from './report/page.js';

/** A cell that hangs is ended, so that the others still run. */
const CELL_TIMEOUT_MS = 300_000;

function fail(message: string): void {
  console.error(message);
  process.exitCode = 1;
}

async function runInOwnProcess(script: string, request: Request): Promise<Finding | undefined> {
  const child = fork(script, [JSON.stringify(request)], {
    // By default V8 has four helper threads, which on fewer cores take turns with the one that is timed.
    execArgv: ['--expose-gc', '--v8-pool-size=0'],
    env: { ...process.env, NODE_ENV: 'production' },
    timeout: CELL_TIMEOUT_MS + request.seconds * 1000,
  });
  let finding: Finding | undefined;
  child.on('message', (message) => (finding = message as Finding));
  await once(child, 'close');
  if (child.exitCode !== 0) finding = undefined;
  const fault = finding ? finding.disagreement : 'its process failed';
  if (fault) fail(`  ${fileNameOf(request)}: ${fault}`);
  return finding;
}

async function main(): Promise<void> {
  const { jobs, runsOurs, build, quick, seconds, profile, write, help } = readOptions();
  if (help) return console.log(usage());
  install();
  if (build) buildLibrary();
  const script = compile(quick && runsOurs);
  console.log(machine());

  async function run(cell: Cell): Promise<Result[]> {
    const file = profile ? join(__dirname, `${fileNameOf(cell)}.cpuprofile`) : undefined;
    const finding = await runInOwnProcess(script, { ...cell, quick, seconds, profile: file });
    const result = finding && { ...cell, ...finding };
    if (write) save(cell, result);
    return result ? [result] : [];
  }

  const finished = new Map<string, Result[]>();
  for (const job of jobs) {
    printHeading(job, quick);
    const results: Result[] = [];
    // Only cells that are not timed may share the machine.
    if (quick) results.push(...(await Promise.all(job.cells.map(run))).flat());
    else for (const cell of job.cells) results.push(...(await run(cell)));
    finished.set(job.name, results);
    printResults(job, finished, quick);
  }
  if (write) await writePage();
}

main().catch((error: Error) => fail(error.message));
