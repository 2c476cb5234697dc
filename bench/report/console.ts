import { OURS } from '../harness/catalog.js';
import type { Job, Results } from '../harness/plan.js';
import { compare, figure, figuresOf, measureTable, times, type Table } from './compare.js';

function printTable(table: Table): void {
  const widths = table[0].map((_, column) => Math.max(...table.map((row) => row[column].length)));
  for (const row of table) {
    const cells = row.map((cell, column) =>
      column ? cell.padStart(widths[column]) : cell.padEnd(widths[0]),
    );
    console.log(`  ${cells.join('   ')}`);
  }
}

function printTimings(job: Job, all: Results): void {
  const { peer, alike, cost } = compare(job, all);
  const rows = all.get(job.name)!.map((result) => {
    const { median, spread, bytes } = figuresOf(result);
    return [
      result.engine,
      figure(median),
      spread === undefined ? '-' : `${Math.round(spread * 100)}%`,
      times(peer && median && peer.ms / median),
      figure(bytes ? Math.round(bytes) : undefined),
    ];
  });
  printTable([['', 'ms a frame', 'spread', 'speed vs peer', 'bytes an agent'], ...rows]);
  if (peer?.ratio)
    console.log(`  ${OURS}: ${times(peer.ratio)} the speed of ${peer.engine}, the fastest peer run`);
  if (alike?.ratio && alike.engine !== peer?.engine)
    console.log(
      `  ${OURS}: ${times(alike.ratio)} the speed of ${alike.engine}, the fastest with a lifecycle`,
    );
  if (cost) console.log(`  ${OURS}: ${times(cost)} the cost of a frame of "${job.workload?.baseline}"`);
}

/** Says what is about to run. */
export function printHeading({ name, summary, workload }: Job, quick: boolean): void {
  console.log(
    `\n${name}: ${summary}${workload && !quick ? ` (${workload.agents.toLocaleString('en')} agents)` : ''}`,
  );
}

/** Prints a job's table, and how many of its cells made the right decisions. */
export function printResults(job: Job, all: Results, quick: boolean): void {
  const results = all.get(job.name)!;
  if (!quick && job.workload) printTimings(job, all);
  else if (!quick) printTable(measureTable(results));
  const passed = results.filter(({ disagreement }) => !disagreement);
  console.log(`  ${passed.length} of ${job.cells.length} passed their checks`);
}
