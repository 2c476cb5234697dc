import { FAILURE, SUCCESS } from '../../../index.js';
import type {
  Guard,
  Inspection,
  NodeKind,
  Probe,
  Readiness,
  Result,
  Scope,
  Surroundings,
} from '../../../index.js';
import type { Values } from '../../../internal.js';
import type { FileNode } from '../../loading/build.js';

// BehaviorTree.CPP has a third way to end, which the engine lacks. A skipped node succeeds and raises a flag
// that the nodes of its agent share. Results travel up in one step (L7), so the nearest ancestor that cares
// takes the flag before any other node can see it, and the engine's own nodes pass it on unawares.

/** The status of a node that was passed over. */
export const SKIPPED = 'skipped';

/** How a node of this dialect ends. */
export type Status = Result | typeof SKIPPED;

/** An effect cannot answer with a status, so it gives an index of this list. */
export const STATUSES: readonly Status[] = [SUCCESS, FAILURE, SKIPPED];

/** The `kept` of every node that raises or takes the flag. cli/endings.ts knows such nodes by this tag. */
export const SKIP_FLAG = { initial: false, tag: 'btcpp-skipped' };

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
export type Call<M> = Scope<Values, unknown, M>;

/** Some of a node's definition. */
export type Calls<M> = Partial<NodeKind<Values, unknown, M>>;

/** The argument of their effects. */
export type Outside<M = unknown> = Surroundings<Values, unknown, M>;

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

/** The result with which to end a node that has this status. */
function resultFor(outside: Outside, status: Status): Result {
  outside.kept = status === SKIPPED;
  return status === SKIPPED ? SUCCESS : status;
}

const skip = (outside: Outside) => resultFor(outside, SKIPPED);

/** Ends a node by its own decision. No result is on its way up then, so the flag is down already. */
export function finishAs(n: Call<unknown>, status: Status): void {
  n.finish(status === SKIPPED ? n.effect(skip) : status);
}

/** The status of a child whose result has just been decided. */
function statusOf(outside: Outside, child: Part, result: Result): Status {
  if (!child.canSkip || !outside.kept) return result;
  outside.kept = false;
  return SKIPPED;
}

/** For `onOutcome`: takes in a child's result, in one effect. `judge` gives the node's own status, if that follows. */
export function weigh<M>(
  n: Inspection<Values, unknown, M>,
  child: Part,
  result: Result,
  judge: (outside: Outside<M>, status: Status) => Status | void,
): Result | undefined {
  return n.effect((outside) => {
    const own = judge(outside, statusOf(outside, child, result));
    return own ? resultFor(outside, own) : undefined;
  });
}

/** How a child would end, if its guards alone show that and running it would do nothing else. */
export function forecast(n: Probe, index: number): Status | undefined {
  const readiness = n.ready(index) as Readiness | typeof SKIPPED;
  return readiness === true ? undefined : readiness || FAILURE;
}

/** A forecast, as `ready` returns it. The engine's nodes take "skipped" for ready. */
export function readinessOf(status: Status | undefined): Readiness {
  return (status === undefined || (status !== FAILURE && status)) as Readiness;
}
