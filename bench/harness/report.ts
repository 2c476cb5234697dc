import { isPeer, keepsLifecycle, OURS } from './catalog.js';
import type { Result } from './cell.js';
import type { SaveResult } from './save-cell.js';

/** One workload's results, by engine. */
export type Results = ReadonlyMap<string, Result>;

const figure = (value: number) => value.toLocaleString('en', { maximumSignificantDigits: 3 });

function printRow(name: string, cells: string[]): void {
  console.log(`  ${name.padEnd(20)}${cells.map((cell) => cell.padStart(16)).join('')}`);
}

const verdict = ({ disagreement }: Pick<Result, 'disagreement'>) => (disagreement ? 'DISAGREE' : 'agree');

/** Only engines that decided correctly have a time worth comparing. */
const timeOf = (result?: Result) => (result?.disagreement ? undefined : result?.timing?.median);

function fastest(results: Results, counts: (engine: string) => boolean) {
  const peers = [...results].flatMap(([engine, result]) => {
    const median = timeOf(result);
    return counts(engine) && median ? [{ engine, median }] : [];
  });
  return peers.sort((a, b) => a.median - b.median).at(0);
}

/** The table of a quick run. */
export function printAgreement(results: Results): void {
  printRow('', ['starts', 'checksum', 'decisions']);
  for (const [engine, result] of results) {
    printRow(engine, [String(result.starts), String(result.checksum >>> 0), verdict(result)]);
  }
}

/** The table of a timed run, with each engine's speed as a multiple of the fastest peer's. */
export function printTimings(results: Results): void {
  const peer = fastest(results, isPeer);
  printRow('', ['ms a frame', 'spread', 'speed vs peer', 'bytes an agent', 'decisions']);
  for (const [engine, result] of results) {
    const median = timeOf(result);
    printRow(engine, [
      median ? figure(median) : '-',
      result.timing ? `${Math.round(result.timing.spread * 100)}%` : '-',
      peer && median ? `${figure(peer.median / median)}x` : '-',
      result.bytesPerAgent ? figure(Math.round(result.bytesPerAgent)) : '-',
      verdict(result),
    ]);
  }
  const ours = timeOf(results.get(OURS));
  if (!peer || !ours) return;
  console.log(`  ${OURS}: ${figure(peer.median / ours)}x the speed of ${peer.engine}, the fastest peer run`);
  const alike = fastest(results, keepsLifecycle);
  if (alike && alike.engine !== peer.engine) {
    console.log(
      `  ${OURS}: ${figure(alike.median / ours)}x the speed of ${alike.engine}, the fastest that keeps init and stop itself`,
    );
  }
}

/** The table of the `save` job. */
export function printSaves(results: readonly SaveResult[], quick: boolean): void {
  printRow('', ['agents', 'ms to save', 'ms to restore', 'µs an agent', 'text an agent', 'decisions']);
  for (const result of results) {
    const { engine, agents, save, restore, length } = result;
    const times = [save, restore, ((save + restore) * 1000) / agents].map((time) =>
      quick || result.disagreement ? '-' : figure(time),
    );
    printRow(engine, [figure(agents), ...times, figure(length / agents), verdict(result)]);
  }
}

/** Compares this library with itself on another workload. */
export function printBaseline(results: Results, name: string, baseline?: Results): void {
  const ours = timeOf(results.get(OURS));
  const base = timeOf(baseline?.get(OURS));
  if (ours && base) console.log(`  ${OURS}: ${figure(ours / base)}x the cost of a frame of "${name}"`);
}
