// A file for each cell in `bench/results`, so that a run can be finished or mended by a later one.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { Cell, Result } from './plan.js';

const folder = join(__dirname, '..', 'results');

/** What the figures depend on. */
export const machine = (): string =>
  `Node ${process.version}, ${process.platform} ${process.arch}, ${availableParallelism()} cores`;

/** A name for a cell's files. */
export const fileNameOf = ({ job, engine, label }: Cell): string =>
  [job, engine, label?.replace(/\W+/g, '-')].filter(Boolean).join('.');

const fileOf = (cell: Cell) => join(folder, `${fileNameOf(cell)}.json`);

/** Keeps a cell's result. A failure removes the one before it, which no longer stands. */
export function save(cell: Cell, result: Result | undefined): void {
  if (!result || result.disagreement) return rmSync(fileOf(cell), { force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(fileOf(cell), JSON.stringify({ machine: machine(), result }));
}

/** A cell's latest result on this kind of machine. */
export function saved(cell: Cell): Result | undefined {
  if (!existsSync(fileOf(cell))) return undefined;
  const record = JSON.parse(readFileSync(fileOf(cell), 'utf8')) as { machine: string; result: Result };
  return record.machine === machine() ? record.result : undefined;
}
