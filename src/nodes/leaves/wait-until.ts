import { SUCCESS } from '../../api/events.js';
import type { Guard, GuardOptions, Node } from '../../api/nodes.js';
import { builtIn } from '../../tree/definition.js';
import type { BuiltInScope } from '../../tree/spec.js';
import { checkNamed, filtered, GUARD_TIMES, nameAndTags } from '../arguments.js';

/** Succeeds as soon as the guard is truthy, and costs nothing until then. */
export function waitUntil<B, S = unknown>(guard: Guard<B, S>, options: GuardOptions = {}): Node<B, S, never> {
  checkNamed('waitUntil', options, GUARD_TIMES);
  const look = (n: BuiltInScope<B, S, undefined>) => {
    if (n.watch(0)) n.finish(SUCCESS);
  };
  return builtIn({
    kind: 'waitUntil',
    ...nameAndTags(options),
    guards: [filtered(guard, options)],
    start: look,
    onChange: look,
  });
}
