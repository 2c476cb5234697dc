// `npm run bench`. The method is in docs/performance.md.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { Request, Result } from './harness/cell.js';
import { readOptions, usage } from './harness/options.js';
import { printAgreement, printBaseline, printTimings, type Results } from './harness/report.js';
import { buildLibrary, compile, install } from './harness/setup.js';

function fail(message: string): void {
  console.error(message);
  process.exitCode = 1;
}

async function runInOwnProcess(script: string, request: Request): Promise<Result | undefined> {
  const child = fork(script, [JSON.stringify(request)], {
    execArgv: ['--expose-gc'],
    env: { ...process.env, NODE_ENV: 'production' },
  });
  let result: Result | undefined;
  child.on('message', (message) => (result = message as Result));
  await once(child, 'close');
  const fault = result && child.exitCode === 0 ? result.disagreement : 'its process failed';
  if (fault) fail(`  ${request.engine} on ${request.workload}: ${fault}`);
  return result;
}

async function main(): Promise<void> {
  const { rounds, runsOurs, build, quick, seconds, profile, help } = readOptions();
  if (help) return console.log(usage());
  install();
  if (build) buildLibrary();
  const script = compile(quick && runsOurs);
  console.log(
    `Node ${process.version}, ${process.platform} ${process.arch}, ${availableParallelism()} cores`,
  );

  const finished = new Map<string, Results>();
  for (const { name, workload, engines } of rounds) {
    console.log(
      `\n${name}: ${workload.summary}${quick ? '' : ` (${workload.agents.toLocaleString('en')} agents)`}`,
    );
    const results = new Map<string, Result>();
    for (const engine of engines) {
      const file = profile ? join(__dirname, `${name}.${engine}.cpuprofile`) : undefined;
      const result = await runInOwnProcess(script, { workload: name, engine, quick, seconds, profile: file });
      if (result) results.set(engine, result);
    }
    finished.set(name, results);
    if (quick) printAgreement(results);
    else printTimings(results);
    if (workload.baseline) printBaseline(results, workload.baseline, finished.get(workload.baseline));
  }
}

main().catch((error: Error) => fail(error.message));
