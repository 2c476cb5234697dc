import type { Cause } from '../../../index.js';
import type { Happening } from '../../protocol.js';
import type { History } from './history.js';
import type { Switch } from './switches.js';

/** A key or a guard, and the values it went between. Either is absent if it is not in the history. */
export interface Change {
  readonly name: string;
  readonly from?: string;
  readonly to?: string;
}

/** What led to a switch. */
export interface Explanation {
  readonly cause?: Cause;
  /** The node that `cause` names, or -1. */
  readonly node: number;
  readonly keys: readonly Change[];
  readonly guards: readonly Change[];
}

/** Traces a switch back to the guard that flipped and the writes that flipped it. */
export function explain(history: History, { leaving, entering }: Switch): Explanation {
  // The choice is made again after a slow stop, so a newer cause may have overtaken the first.
  const isOvertaken = entering.cause?.kind === 'guard' && entering.cause.path !== leaving.cause?.path;
  const { cause, serial } = isOvertaken ? entering : leaving;
  const past = history.before(serial);
  const node = history.nodes.findIndex(({ path }) => path === cause?.path);

  const keys = (cause?.keys ?? []).map((name) => {
    const values = past.flatMap((each) =>
      each.is === 'write' && each.key === name ? [each.value.text] : [],
    );
    return lastChange(name, [history.base.keys.get(name)?.value.text, ...values]);
  });
  const flipped = cause?.kind === 'guard' ? lastGuardOf(node, past) : undefined;
  const guards = (history.nodes[node]?.guards ?? []).flatMap((source, guard) => {
    if (cause?.kind !== 'guard' || guard !== (flipped ?? 0)) return [];
    const values = past.flatMap((each) =>
      each.is === 'guard' && each.node === node && each.guard === guard ? [each.value] : [],
    );
    return [lastChange(source, [history.base.reading(node, guard)?.value, ...values])];
  });
  return { cause, node, keys, guards };
}

function lastGuardOf(node: number, past: readonly Happening[]): number | undefined {
  return past.filter((each) => each.is === 'guard').findLast((each) => each.node === node)?.guard;
}

function lastChange(name: string, values: readonly (string | undefined)[]): Change {
  const to = values.at(-1);
  return { name, to, from: values.findLast((value) => value !== to) };
}
