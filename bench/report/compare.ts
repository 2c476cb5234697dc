import { isPeer, keepsLifecycle, ORACLE, OURS } from '../harness/catalog.js';
import type { Job, Result, Results } from '../harness/plan.js';

/** Rows of text. The first is the heading. */
export type Table = readonly (readonly string[])[];

/** A number with three significant digits, or a dash for none. */
export const figure = (value?: number): string =>
  value?.toLocaleString('en', { maximumSignificantDigits: 3 }) ?? '-';

/** A ratio, to the two digits that a second run would roughly repeat. */
export const times = (ratio?: number): string =>
  ratio === undefined ? '-' : `${ratio.toLocaleString('en', { maximumSignificantDigits: 2 })}x`;

/** Only engines that decided correctly have figures worth showing. */
export const figuresOf = ({ figures, disagreement }: Result): Partial<Result['figures']> =>
  disagreement ? {} : figures;

function fastest(results: readonly Result[] = [], counts: (engine: string) => boolean) {
  return results
    .filter((result) => counts(result.engine) && figuresOf(result).median)
    .map(({ engine, figures }) => ({ engine, ms: figures.median }))
    .sort((a, b) => a.ms - b.ms)
    .at(0);
}

/** How this library stands on a workload. Times are milliseconds a frame. */
export function compare({ name, workload }: Job, all: Results) {
  const msOf = (engine: string, job = name) => fastest(all.get(job), (other) => other === engine)?.ms;
  const ours = msOf(OURS);
  const rival = (counts: (engine: string) => boolean) => {
    const peer = fastest(all.get(name), counts);
    return peer && { ...peer, ratio: ours && peer.ms / ours };
  };
  const baseline = workload?.baseline ? msOf(OURS, workload.baseline) : undefined;
  return {
    ours,
    peer: rival(isPeer),
    alike: rival(keepsLifecycle),
    byHand: msOf(ORACLE),
    /** As a multiple of this library's cost on the baseline. */
    cost: ours && baseline && ours / baseline,
  };
}

/** A row for each trial of a measure. */
export function measureTable(results: readonly Result[]): Table {
  const columns = [...new Set(results.flatMap(({ figures }) => Object.keys(figures)))];
  return [
    ['Case', 'Engine', ...columns],
    ...results.map((result) => [
      result.label ?? '',
      result.engine,
      ...columns.map((column) => figure(figuresOf(result)[column])),
    ]),
  ];
}
