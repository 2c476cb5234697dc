// `npm run bench`. The method is in docs/performance.md.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import type { Request, Result } from './harness/cell.js';
import { readOptions, usage } from './harness/options.js';
import { printAgreement, printBaseline, printSaves, printTimings, type Results } from './harness/report.js';
import type { SaveRequest, SaveResult } from './harness/save-cell.js';
import { buildLibrary, compile, install } from './harness/setup.js';

function fail(message: string): void {
  console.error(message);
  process.exitCode = 1;
}

async function runInOwnProcess<R extends { disagreement?: string } = Result>(
  script: string,
  request: Request | SaveRequest,
): Promise<R | undefined> {
  const child = fork(script, [JSON.stringify(request)], {
    execArgv: ['--expose-gc'],
    env: { ...process.env, NODE_ENV: 'production' },
  });
  let result: R | undefined;
  child.on('message', (message) => (result = message as R));
  await once(child, 'close');
  const fault = result && child.exitCode === 0 ? result.disagreement : 'its process failed';
  if (fault) fail(`  ${request.engine} on ${request.workload}: ${fault}`);
  return result;
}

async function main(): Promise<void> {
  const { rounds, savers, runsOurs, build, quick, seconds, profile, help } = readOptions();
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

  if (savers.length === 0) return;
  console.log('\nsave: guards to JSON text, and back');
  const saves: SaveResult[] = [];
  for (const agents of quick ? [200] : [10_000, 100_000]) {
    for (const engine of savers) {
      const result = await runInOwnProcess<SaveResult>(join(dirname(script), 'save-cell.js'), {
        workload: 'save',
        engine,
        agents,
      });
      if (result) saves.push(result);
    }
  }
  printSaves(saves, quick);
}

main().catch((error: Error) => fail(error.message));
