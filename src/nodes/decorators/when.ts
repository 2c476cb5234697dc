import type { NodeKind, Probe, Scope, Surroundings } from '../../api/contract.js';
import { FAILURE } from '../../api/events.js';
import type {
  AnyNode,
  Child,
  Guard,
  GuardOptions,
  KeysOf,
  Needs,
  Node,
  Parent,
  SelfOf,
} from '../../api/nodes.js';
import type { Values } from '../../api/blackboard.js';
import { defineNode, isCheck } from '../../kernel/tree/description.js';
import { checkNamed, childrenOf, filtered, GUARD_TIMES } from '../arguments.js';

/** What else a `when` can do with its guard. */
export interface WhenOptions<B, S, I extends string = string> extends GuardOptions {
  /** An exit condition. Once entered, the child runs until this is truthy, whatever the guard says. */
  until?: Guard<B, S>;
  /** Stops the child and starts it afresh when the guard changes to another truthy value. */
  restart?: boolean;
  /** A key that gets the guard's value. With `restart`, it keeps the old value until the old run is done. */
  into?: I;
}

/** Runs its child while the guard is truthy. When the guard turns falsy it stops the child and fails (S3). */
export function when<
  B,
  S = unknown,
  C extends AnyNode = never,
  G = B & KeysOf<C>,
  GS = S & SelfOf<C>,
  I extends string = string & keyof B,
>(
  guard: Guard<G, GS>,
  child: Child<B, S, C>,
  options: WhenOptions<G, GS, I> = {},
): Parent<B, S, C | Node<G & Needs<B, I>, GS>> {
  const label = checkNamed('when', options, [...GUARD_TIMES, 'until', 'restart', 'into']);
  const { name, until, restart = false, into } = options;
  const rule = until ? UNTIL : WHILE;
  return defineNode<Values, unknown, unknown>({
    kind: 'when',
    name,
    pure: true,
    children: childrenOf(label, [child]),
    guards: (until ? [filtered(guard, options), until] : [filtered(guard, options)]) as never,
    isCheck: isCheck(child),
    ...rule.calls,
    ...((restart || into !== undefined) && valueCalls(rule.mayEnter, rule.mayStay, restart, into)),
  }) as Node<unknown>;
}

/** When a `when` may be entered and stayed in, and the calls that follow from that. */
function ruleOf(mayEnter: (n: Probe) => boolean, mayStay: (n: Probe) => boolean) {
  const calls: Partial<NodeKind<Values, unknown, unknown>> = {
    ready: (n) => (mayEnter(n) ? n.ready(0) : false),
    holds: mayStay,
    start: (n) => (mayEnter(n) ? n.run(0) : n.finish(FAILURE)),
    onChange(n) {
      if (!mayStay(n)) n.finish(FAILURE);
    },
  };
  return { mayEnter, mayStay, calls };
}

const isOn = (n: Probe): boolean => n.test(0);
const isNotOver = (n: Probe): boolean => !n.test(1) && !n.errored;

// Every `when` shares one of these, so the kernel's calls keep going to the same few functions.
const WHILE = ruleOf(isOn, isOn);
const UNTIL = ruleOf((n) => isOn(n) && isNotOver(n), isNotOver);

const hasNewValue = (outside: Surroundings<Values, unknown, unknown>): boolean =>
  !Object.is(outside.reading(0), outside.memory);

/** The calls of a `when` that cares what its guard's value is. Its memory is the value that the child has. */
function valueCalls(
  mayEnter: (n: Probe) => boolean,
  mayStay: (n: Probe) => boolean,
  restart: boolean,
  into: string | undefined,
): Partial<NodeKind<Values, unknown, unknown>> {
  const take = (outside: Surroundings<Values, unknown, unknown>) => {
    // With `until`, the guard may be falsy by now.
    outside.memory = outside.reading(0) || outside.memory;
    if (into !== undefined) outside.blackboard.set(into, outside.memory);
  };
  const adopt = (n: Scope<Values, unknown, unknown>) => {
    n.test(0);
    n.effect(take);
  };
  const enterIf = (isAllowed: (n: Probe) => boolean) => (n: Scope<Values, unknown, unknown>) => {
    if (!isAllowed(n)) return n.finish(FAILURE);
    adopt(n);
    n.run(0);
  };
  return {
    uses: into === undefined ? [] : [into],
    memory: () => undefined,
    start: enterIf(mayEnter),
    onOutcome: (_n, _index, result) => result,
    onChild: enterIf(mayStay),
    onChange(n) {
      if (!mayStay(n)) return n.finish(FAILURE);
      if (n.test(0) && restart && n.effect(hasNewValue)) n.halt(0);
      else if (!n.isLeaving(0)) adopt(n);
    },
  };
}
