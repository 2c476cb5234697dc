import type { Inspection, NodeKind, Scope } from '../../api/contract.js';
import { FAILURE, SUCCESS } from '../../api/events.js';
import type { Outcome } from '../../api/events.js';
import type { AnyNode, Child, KeysOf, Named, Node, Parent, PreemptRule } from '../../api/nodes.js';
import { defineNode, isCheck } from '../../kernel/tree/description.js';
import { checkNamed, childrenOf } from '../arguments.js';
import { checkPreempt, displacement, maySuspend, NONE } from './preempt.js';

/** How a selector treats its active branch when a higher one becomes ready. */
export interface SelectorOptions<B> extends Named {
  /** False turns pre-emption off: each branch is tried once, in order. */
  reactive?: boolean;
  /** What happens to the branch that is displaced. Default: `'stop'`. */
  preempt?: PreemptRule<B>;
}

/**
 * Runs the first branch that is ready, and watches the entry guards of those above it. It hands over only
 * once the outgoing branch is done or suspended, and then chooses afresh (S1 to S5).
 */
export function selector<B, S = unknown, C extends AnyNode = never, G = B & KeysOf<C>>(
  branches: readonly Child<B, S, C>[],
  options: SelectorOptions<G> = {},
): Parent<B, S, C | Node<G>> {
  const label = checkNamed('selector', options, ['reactive', 'preempt']);
  const children = childrenOf(label, branches);
  const { name, reactive = true, preempt = 'stop' } = options;
  checkPreempt(label, preempt);
  return defineNode<G>({
    kind: 'selector',
    name,
    pure: true,
    children,
    chooses: true,
    isCheck: children.every(isCheck),
    ready: (n) => n.anyReady(),
    ...(reactive ? reactiveCalls(children.length, preempt) : inOrderCalls(children.length)),
  }) as Node<unknown>;
}

type Calls<B> = Partial<NodeKind<B, unknown, undefined>>;

/** The first branch from `from` and before `to` that is ready, or suspended and waiting for its turn. */
function firstInLine(n: Inspection<unknown, unknown, unknown>, from: number, to: number): number {
  for (let index = from; index < to; index++) if (n.ready(index)) return index;
  return NONE;
}

/** The branch that should displace the active one. If only one has changed, it is the only candidate. */
function rivalOf(n: Scope<unknown, unknown, undefined>, active: number, changed: number): number {
  const isAlone = changed !== NONE && !n.isLeaving(active);
  if (isAlone) n.keepWatching(changed, changed + 1);
  const rival = isAlone ? firstInLine(n, changed, Math.min(changed + 1, active)) : firstInLine(n, 0, active);
  if (rival === NONE) return NONE;
  if (isAlone) n.keepWatching(rival + 1, active);
  n.cursor = rival;
  return rival;
}

function inOrderCalls<B>(count: number): Calls<B> {
  const tryFrom = (n: Scope<B, unknown, unknown>, from: number) => {
    const next = firstInLine(n, from, count);
    if (next === NONE) n.finish(FAILURE);
    else n.run(next);
  };
  return {
    order: 'inTurn',
    finite: true,
    start: (n) => tryFrom(n, 0),
    onOutcome: (_, index, result) => (result === SUCCESS || index === count - 1 ? result : undefined),
    onCutShort: (n, index, result) =>
      result === SUCCESS || firstInLine(n, index + 1, count) === NONE ? result : undefined,
    onChild: (n, index) => tryFrom(n, index + 1),
  };
}

function reactiveCalls<B>(count: number, preempt: PreemptRule<B>): Calls<B> {
  /** After a success only a higher branch takes over, unless one is waiting to be resumed. */
  const successor = (
    n: Inspection<B, unknown, unknown>,
    index: number,
    end: Outcome | 'suspended',
    from = 0,
  ) => firstInLine(n, from, end === SUCCESS && !(maySuspend(preempt) && n.holding) ? index : count);

  // The cursor is the highest branch that was ready at the last look. Those above it need no second one
  // unless their guards change, so a switch costs the same however many there are.
  const choose = (n: Scope<B, unknown, undefined>, index: number, end: Outcome | 'suspended') => {
    const from = !n.isUndisturbed ? 0 : end === FAILURE && n.cursor === index ? index + 1 : n.cursor;
    if (from > 0) n.keepWatching(from, index + 1);
    const next = (n.cursor = successor(n, index, end, from));
    if (next === NONE) n.finish(end === SUCCESS ? SUCCESS : FAILURE);
    else if (next !== index || end !== SUCCESS || !n.yields()) n.run(next);
  };

  const reconsider = (n: Scope<B, unknown, undefined>, changed = NONE) => {
    const { active } = n;
    // An interrupter is waiting for a frame to run again.
    if (active === NONE) return choose(n, n.cursor, SUCCESS);
    const how = displacement(preempt, n, active, rivalOf, changed);
    if (n.isPending(active)) n.cursor = 0;
    if (how) n.halt(active, how);
  };

  return {
    cursor: 0,
    ...(maySuspend(preempt) && { loops: true, onWake: (n) => reconsider(n) }),
    start: (n) => choose(n, NONE, 'stopped'),
    onOutcome(n, index, result) {
      if (result === FAILURE) n.passOver(index);
    },
    onCutShort(n, index, result) {
      if (result === FAILURE) n.passOver(index);
      const next = successor(n, index, result);
      return next === NONE || (next === index && firstInLine(n, index + 1, count) === NONE)
        ? result
        : undefined;
    },
    onChild: choose,
    onChange: reconsider,
  };
}
