import type { Readings } from '../../api/contract.js';
import type { AnyNode, Child, KeysOf, Named, Node, Parent, PreemptRule, SelfOf } from '../../api/nodes.js';
import { checkNode, defineNode, Description } from '../../kernel/tree/description.js';
import { refuse } from '../../support/checks.js';
import { isRecord } from '../../support/values.js';
import { checkNamed } from '../arguments.js';
import { checkPreempt, NONE } from './preempt.js';
import type { Reading } from './scores.js';
import { switchingCalls } from './switching.js';

type Value = string | number | boolean | null | undefined;

/**
 * Runs the case that a value names, or else `otherwise`, and ends as that does. When the value names another,
 * it hands over as a selector does; when it names none, it fails. Numbers and booleans match by their text.
 * With `preempt: 'suspend'`, a case resumes when the value comes back to it.
 */
export function match<
  B,
  S = unknown,
  M extends Readonly<Record<keyof M, AnyNode>> = Record<string, Node<B, S>>,
  O extends AnyNode = never,
  G = B & KeysOf<M[keyof M] | O>,
  GS = S & SelfOf<M[keyof M] | O>,
>(
  value: Reading<G, GS, Value>,
  cases: M | Readonly<Record<string, Node<NoInfer<B>, NoInfer<S>>>>,
  options: Named & {
    /** Runs for every value that has no case. */
    otherwise?: Child<B, S, O>;
    /** What happens to the case that is displaced. Default: `'stop'`. */
    preempt?: PreemptRule<G>;
  } = {},
): Parent<B, S, M[keyof M] | O | Node<G, GS>> {
  const label = checkNamed('match', options, ['otherwise', 'preempt']);
  if (!isRecord(cases) || cases instanceof Description)
    refuse(`${label}: the cases`, 'an object with a node for each value', cases);
  const { name, otherwise, preempt = 'stop' } = options;
  checkPreempt(label, preempt);
  const indexes = new Map(Object.keys(cases).map((text, index) => [text, index]));
  const children = Object.entries(cases).map(([text, node]) => checkNode(`${label}: case "${text}"`, node));
  const fallback =
    otherwise === undefined ? NONE : children.push(checkNode(`${label}: otherwise`, otherwise)) - 1;
  const caseOf = (outside: Readings) => indexes.get(String(outside.reading(0))) ?? fallback;
  return defineNode<G>({
    kind: 'match',
    name,
    pure: true,
    children,
    guards: [{ guard: value as Reading<G, unknown, Value> }],
    ...switchingCalls((_, n) => n.effect(caseOf), preempt),
  }) as Node<unknown>;
}
