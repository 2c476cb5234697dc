import { engineNames, loadMeasure, loadWorkload, measureNames, takesPart, workloadNames } from './catalog.js';
import type { Finding, Workload } from './workload.js';

/** What one process does. */
export interface Cell {
  readonly job: string;
  readonly engine: string;
  /** Which trial, if the job is a measure. */
  readonly label?: string;
}

/** A cell that has been run. A timed workload's figures are `median`, `spread` and `bytes`. */
export type Result = Cell & Finding;

/** A workload or a measure: one table of results. */
export interface Job {
  readonly name: string;
  readonly summary: string;
  /** Absent for a measure. */
  readonly workload?: Workload;
  readonly cells: readonly Cell[];
}

/** The results that there are, by job. */
export type Results = ReadonlyMap<string, readonly Result[]>;

/** Every workload, then every measure. */
export const jobNames = (): string[] => [...workloadNames(), ...measureNames()];

function loadJob(name: string, quick: boolean): Job {
  if (measureNames().includes(name)) {
    const measure = loadMeasure(name);
    const cells = measure.trials(quick).map(({ engine, label }) => ({ job: name, engine, label }));
    return { name, summary: measure.summary, cells };
  }
  const workload = loadWorkload(name);
  const engines = engineNames().filter((engine) => takesPart(engine, workload));
  return {
    name,
    summary: workload.summary,
    workload,
    cells: engines.map((engine) => ({ job: name, engine })),
  };
}

/** The named jobs, each after its baseline, with the cells of the named engines. */
export function plan(names = jobNames(), engines = engineNames(), quick = false): Job[] {
  const ordered = new Set(names.flatMap((name) => [loadJob(name, quick).workload?.baseline ?? name, name]));
  return [...ordered]
    .map((name) => loadJob(name, quick))
    .map((job) => ({ ...job, cells: job.cells.filter(({ engine }) => engines.includes(engine)) }))
    .filter(({ cells }) => cells.length > 0);
}
