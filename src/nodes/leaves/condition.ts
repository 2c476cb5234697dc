import { FAILURE, SUCCESS } from '../../api/events.js';
import type { Guard, GuardOptions, Node } from '../../api/nodes.js';
import { defineNode } from '../../kernel/tree/description.js';
import { checkNamed, filtered, GUARD_TIMES } from '../arguments.js';

/** Succeeds if the guard is truthy, and fails if not. It is checked on the way through, and aborts nothing. */
export function condition<B, S = unknown>(guard: Guard<B, S>, options: GuardOptions = {}): Node<B, S> {
  checkNamed('condition', options, GUARD_TIMES);
  return defineNode({
    kind: 'condition',
    name: options.name,
    pure: true,
    guards: [filtered(guard, options)],
    isCheck: true,
    ready: (n) => (n.test(0) ? SUCCESS : false),
    start: (n) => n.finish(n.test(0) ? SUCCESS : FAILURE),
  });
}
