import type {
  AnyNode,
  Child,
  KeysOf,
  Node,
  NodeOptions,
  Parent,
  PreemptRule,
  SelfOf,
} from '../../api/nodes.js';
import { checkNode, builtIn, NodeDefinition } from '../../tree/definition.js';
import { refuse } from '../../support/checks.js';
import { isRecord } from '../../support/values.js';
import { checkNamed, nameAndTags } from '../arguments.js';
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
  options: NodeOptions & {
    /** Runs for every value that has no case. */
    otherwise?: Child<B, S, O>;
    /** What happens to the case that is displaced. Default: `'stop'`. */
    preempt?: PreemptRule<G>;
  } = {},
): Parent<B, S, M[keyof M] | O | Node<G, GS>> {
  const label = checkNamed('match', options, ['otherwise', 'preempt']);
  if (!isRecord(cases) || cases instanceof NodeDefinition)
    refuse(`${label}: the cases`, 'an object with a node for each value', cases);
  const { otherwise, preempt = 'stop' } = options;
  checkPreempt(label, preempt);
  const indexes = new Map(Object.keys(cases).map((text, index) => [text, index]));
  const children = Object.entries(cases).map(([text, node]) => checkNode(`${label}: case "${text}"`, node));
  const fallback =
    otherwise === undefined ? NONE : children.push(checkNode(`${label}: otherwise`, otherwise)) - 1;
  return builtIn<G>({
    kind: 'match',
    params: [preempt, ...indexes.keys()],
    ...nameAndTags(options),
    children,
    guards: [{ guard: value as Reading<G, unknown, Value> }],
    ...switchingCalls((given) => indexes.get(String(given)) ?? fallback, preempt),
  }) as Node<unknown>;
}
