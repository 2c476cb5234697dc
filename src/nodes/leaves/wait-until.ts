import type { Scope } from '../../api/contract.js';
import { SUCCESS } from '../../api/events.js';
import type { Guard, GuardOptions, Node } from '../../api/nodes.js';
import { defineNode } from '../../kernel/tree/description.js';
import { checkNamed, filtered, GUARD_TIMES } from '../arguments.js';

/** Succeeds as soon as the guard is truthy, and costs nothing until then. */
export function waitUntil<B, S = unknown>(guard: Guard<B, S>, options: GuardOptions = {}): Node<B, S> {
  checkNamed('waitUntil', options, GUARD_TIMES);
  const look = (n: Scope<B, S, undefined>) => {
    if (n.test(0)) n.finish(SUCCESS);
  };
  return defineNode({
    kind: 'waitUntil',
    name: options.name,
    pure: true,
    guards: [filtered(guard, options)],
    start: look,
    onChange: look,
  });
}
