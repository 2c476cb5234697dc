import { FAILURE, SUCCESS } from '../../../index.js';
import type { Guard } from '../../../index.js';
import { SKIPPED } from '../../../internal.js';
import type { BuiltInProbe, BuiltInScope, Forecast, NodeSpec, Status, Values } from '../../../internal.js';
import type { FileNode } from '../../loading/build.js';

export { SKIPPED, type Status };

/** Every way in which a node of this dialect can end. */
export const STATUSES: readonly Status[] = [SUCCESS, FAILURE, SKIPPED];

/** A translated node, and what its parent may take for granted about it. */
export interface Part {
  readonly node: FileNode;
  readonly canSkip?: boolean;
  /** It always ends in the step in which it starts. */
  readonly isInstant?: boolean;
  /** It waits for its own turn, so a pipeline may restart it at once. */
  readonly isPaced?: boolean;
}

/** The value of a port of a built-in node. */
export type Setting<T> = ((bb: Values) => T) & { readonly constant?: T };

/** The `n` of this dialect's nodes. */
export type Call<M> = BuiltInScope<Values, unknown, M>;

/** The `n` of their `ready`. */
export type Probe = BuiltInProbe;

/** Some of a node's definition. */
export type Calls<M> = Partial<NodeSpec<Values, unknown, M>>;

/** A node whose children alone say whether it can be skipped, and whether it is instant. */
export function over(children: readonly Part[], node: FileNode): Part {
  return {
    node,
    canSkip: children.some((child) => child.canSkip),
    isInstant: children.every((child) => child.isInstant),
  };
}

/** The nodes of some parts. */
export const nodesOf = (parts: readonly Part[]): FileNode[] => parts.map((part) => part.node);

/** A guard that only keys can change, so that it is not polled even if it reads none. */
export function keyGuard(read: (bb: Values) => unknown): Guard<Values, unknown> {
  return { derive: read } as never;
}

/** How a child would end, if its guards alone show that and running it would do nothing else. */
export function forecast(n: Probe, index: number): Status | undefined {
  const readiness = n.ready(index);
  return readiness === true ? undefined : readiness || FAILURE;
}

/** A forecast, as `ready` returns it. */
export function readinessOf(status: Status | undefined): Forecast {
  return status === undefined || (status !== FAILURE && status);
}
