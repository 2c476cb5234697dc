import { writeFileSync } from 'node:fs';
import type { Profiler } from 'node:inspector';
import { Session } from 'node:inspector/promises';

const SHOWN = 25;

/** Runs `work` under the CPU profiler, saves the profile and prints the hottest functions. */
export async function profiled<T>(file: string, work: () => T | Promise<T>): Promise<T> {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.start');
  const result = await work();
  const { profile } = await session.post('Profiler.stop');
  session.disconnect();
  writeFileSync(file, JSON.stringify(profile));
  console.log(`\nSelf time, from ${file}`);
  printHottest(profile);
  return result;
}

function printHottest({ nodes }: Profiler.Profile): void {
  const hits = new Map<string, number>();
  let total = 0;
  for (const { callFrame, hitCount = 0 } of nodes) {
    const place =
      callFrame.url && `${callFrame.url.split('/').slice(-3).join('/')}:${callFrame.lineNumber + 1}`;
    const name = `${callFrame.functionName || '(anonymous)'}  ${place}`;
    hits.set(name, (hits.get(name) ?? 0) + hitCount);
    total += hitCount;
  }
  const hottest = [...hits].filter(([, count]) => count > 0).sort((a, b) => b[1] - a[1]);
  for (const [name, count] of hottest.slice(0, SHOWN)) {
    console.log(`${((100 * count) / total).toFixed(1).padStart(6)}%  ${name}`);
  }
}
