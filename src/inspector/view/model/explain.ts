import type { Happening } from '../../protocol.js';
import type { History } from './history.js';
import type { Outline } from './outline.js';
import type { Switch } from './switches.js';

/** A key or a guard, and the values it went between. Either is absent if it is not in the history. */
export interface Change {
  readonly name: string;
  readonly from?: string;
  readonly to?: string;
}

/** A guard of `node` that flipped, and the writes that flipped it. */
export interface Flip {
  readonly node: number;
  readonly guard: Change;
  readonly keys: readonly Change[];
}

/** The flip that made a switch's outgoing branch leave, if a guard was the cause. */
export function flipBehind(history: History, { leaving: { cause, serial } }: Switch): Flip | undefined {
  const node = history.nodes.findIndex(({ path }) => path === cause?.path);
  if (cause?.kind !== 'guard' || node < 0) return undefined;
  const past = history.before(serial);
  const guard = readingsIn(past).findLast((each) => each.node === node)?.guard ?? 0;
  return flipOf(history, past, node, guard, cause.keys ?? []);
}

/**
 * The flip that made the incoming branch ready while the outgoing one was still leaving. The choice is made
 * again after a slow stop, but its events carry only the first cause.
 */
export function flipMeanwhile(
  history: History,
  outline: Outline,
  { leaving, entering }: Switch,
): Flip | undefined {
  const past = history.before(entering.serial);
  const wait = past.slice(history.before(leaving.serial).length);
  const written = new Set(wait.flatMap((each) => (each.is === 'write' ? [each.key] : [])));
  const isIncoming = (node: number) =>
    node === entering.node || outline.ancestorsOf(node).includes(entering.node);
  const reading = readingsIn(wait).findLast(
    ({ node, isTruthy, keys }) => isTruthy && keys.some((key) => written.has(key)) && isIncoming(node),
  );
  if (!reading) return undefined;
  const keys = reading.keys.filter((key) => written.has(key));
  return flipOf(history, past, reading.node, reading.guard, keys);
}

function flipOf(
  { base, nodes }: History,
  past: readonly Happening[],
  node: number,
  guard: number,
  keys: readonly string[],
): Flip {
  const readings = readingsIn(past).filter((each) => each.node === node && each.guard === guard);
  const values = [base.reading(node, guard), ...readings].map((reading) => reading?.value);
  const writes = past.filter((each) => each.is === 'write');
  return {
    node,
    guard: lastChange(nodes[node]!.guards[guard] ?? '', values),
    keys: keys.map((name) => {
      const versions = [base.keys.get(name), ...writes.filter(({ key }) => key === name)];
      return lastChange(
        name,
        versions.map((version) => version?.value.text),
      );
    }),
  };
}

function readingsIn(happenings: readonly Happening[]) {
  return happenings.filter((each) => each.is === 'guard');
}

function lastChange(name: string, values: readonly (string | undefined)[]): Change {
  const to = values.at(-1);
  return { name, to, from: values.findLast((value) => value !== to) };
}
