import type { Happening, Mark, Switch } from '../../protocol.js';
import { isEngineKey } from '../../engine-parts.js';
import { segmentOf } from '../parts/format.js';
import type { History } from './history.js';
import type { Outline } from './outline.js';

/** A key or a guard, and the values it went between. Either is absent if it is not known. */
export interface Change {
  readonly name: string;
  readonly from?: string;
  readonly to?: string;
}

/** A guard of the node at `path` that changed, and the writes that changed it. */
export interface Flip {
  readonly path: string;
  readonly guard: Change;
  readonly keys: readonly Change[];
}

/** The flip behind one step of a switch, if a guard was its cause. Old values are known only within the history. */
export function flipBehind(history: History, mark: Mark | undefined): Flip | undefined {
  const { kind, path, keys = [] } = mark?.cause ?? {};
  if (!mark || kind !== 'guard' || path === undefined) return undefined;
  const { base, nodes } = history;
  const past = history.holds(mark) ? history.upTo(mark.serial) : undefined;
  const node = nodes.findIndex((each) => each.path === path);
  const sources = nodes[node]?.guards ?? [];
  const readings = readingsIn(past ?? []).filter((each) => each.node === node);
  const guard = readings.at(-1)?.guard ?? (sources.length === 1 ? 0 : -1);
  const values = [base.reading(node, guard), ...readings.filter((each) => each.guard === guard)];
  const writes = past?.filter((each) => each.is === 'write');
  const changes = keys.map((name, at): Change => {
    const versions = writes && [base.keys.get(name), ...writes.filter(({ key }) => key === name)];
    const seen = lastChange(name, versions?.map((version) => version?.value.text) ?? []);
    return seen.to === undefined ? { name, to: mark.values?.[at] ?? undefined } : seen;
  });
  return {
    path,
    guard: lastChange(sources[guard] ?? '', past ? values.map((reading) => reading?.value) : []),
    keys: changes.filter(({ name }) => !isEngineKey(name)),
  };
}

/** The flip that decided which branch would start, if that came while the outgoing one was leaving. */
export function flipMeanwhile(history: History, { leaving, entering }: Switch): Flip | undefined {
  const isSame = JSON.stringify(leaving?.cause) === JSON.stringify(entering?.cause);
  return isSame ? undefined : flipBehind(history, entering);
}

/** What to call the node at a path, which may be one of an earlier tree. */
export function titleAt(outline: Outline, path: string): string {
  const node = outline.nodeAt(path);
  return node === undefined ? segmentOf(path) : outline.titleOf(node);
}

/** The first step of a switch that is known. */
export const startOf = ({ leaving, left }: Switch): Mark => (leaving ?? left)!;

/** Whether two reports are of one switch. */
export const isSameSwitch = (a: Switch, b: Switch | undefined): boolean =>
  a.from === b?.from && startOf(a).serial === startOf(b).serial;

/** For how long a switch waited, if that is known. */
export const waitOf = ({ leaving, entering }: Switch): number | undefined =>
  leaving && entering && entering.time - leaving.time;

function readingsIn(happenings: readonly Happening[]) {
  return happenings.filter((each) => each.is === 'guard');
}

function lastChange(name: string, values: readonly (string | undefined)[]): Change {
  const to = values.at(-1);
  return { name, to, from: values.findLast((value) => value !== to) };
}
