import { action, FAILURE, forceSuccess, forever, race, RUNNING, SUCCESS } from '../../../index.js';
import type { Context, Hook } from '../../../index.js';
import { builtIn } from '../../../internal.js';
import type { BuiltInProbe, BuiltInScope, Values } from '../../../internal.js';
import type { FileNode } from '../../loading/build.js';
import { Method } from '../method.js';
import { nameOf } from '../syntax.js';
import type { Attribute } from '../syntax.js';
import { recheck } from './recheck.js';

// Guards are evaluated in tree order, so putting the check first makes an outer guard decide before an inner one.
const CHECK = 0;
const CHILD = 1;

/** A `while` or an `until`. Only the check's readiness is read, so a check that reads keys is event-driven. */
export function guard(attribute: Attribute, check: FileNode, child: FileNode): FileNode {
  const { type, abortResult } = attribute;
  const holds = (n: BuiltInProbe) => Boolean(n.ready(CHECK)) === (type === 'while') && !n.errored;
  const abort = (n: BuiltInScope<Values, unknown, undefined>) =>
    n.finish(abortResult === 'succeed' && !n.errored ? SUCCESS : FAILURE);
  const enter = (n: BuiltInScope<Values, unknown, undefined>) => (holds(n) ? n.run(CHILD) : abort(n));
  return builtIn<Values>({
    kind: type,
    name: `${type}(${nameOf(attribute)})`,
    children: [check, child],
    chooses: true,
    exclusive: true,
    start: enter,
    onOutcome: (_, index, result) => (index === CHILD ? result : undefined),
    // The check runs only after a reload has replaced the child, to make this node choose again.
    onChild: enter,
    onChange(n) {
      if (n.active !== CHECK && !holds(n)) abort(n);
    },
  });
}

/** A method of the agent, or a node that the host has supplied in its place. */
export type Callback = Method | FileNode;

/**
 * Calls `entry` or `step`. Guards are then rechecked before a parent's children start, but not before a
 * leaf's own work.
 */
function announce(method: Method, ctx: Context<Values>, isParent: boolean): void {
  method.call(ctx.self);
  if (isParent) recheck(ctx);
}

/** Calls `step` each frame, ahead of the child's own work. */
export function withStep(step: Callback, child: FileNode, isParent: boolean): FileNode {
  if (!(step instanceof Method)) return race([forever(step), child]);
  const eachFrame: Hook<Values, unknown> = (ctx) => {
    announce(step, ctx, isParent);
    return RUNNING;
  };
  return race([action(eachFrame, { name: step.name }), child]);
}

/** `entry` and `exit` as the init and stop of a lifecycle, so that they come in pairs (L5). */
export function withEntryAndExit(
  entry: Callback | undefined,
  exit: Callback | undefined,
  child: FileNode,
  isParent: boolean,
): FileNode {
  const children = [child];
  const subtree = (node: FileNode | undefined) => node && children.push(forceSuccess(node)) - 1;
  const phases = {
    run: 0,
    init: entry instanceof Method ? (ctx: Context<Values>) => announce(entry, ctx, isParent) : subtree(entry),
    stop: exit instanceof Method ? (ctx: Context<Values>) => leave(exit, ctx) : subtree(exit),
  };
  return builtIn<Values>({ kind: 'lifecycle', children, phases });
}

/** Calls `exit` with the argument that mistreevous gives it. */
function leave(exit: Method, ctx: Context<Values>): void {
  const { reason } = ctx;
  exit.call(ctx.self, { succeeded: reason === SUCCESS, aborted: reason !== SUCCESS && reason !== FAILURE });
}
