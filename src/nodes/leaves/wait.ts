import { SUCCESS } from '../../api/events.js';
import type { Duration, Named, Node } from '../../api/nodes.js';
import { builtIn } from '../../tree/definition.js';
import { checkDuration, checkNamed } from '../arguments.js';

/** Succeeds after a time. */
export function wait<B, S = unknown>(duration: Duration<B, S>, options: Named = {}): Node<B, S> {
  checkDuration(`${checkNamed('wait', options)}: the duration`, duration);
  return builtIn<B, S>({
    kind: 'wait',
    name: options.name,
    params: [duration],
    start: (n) => n.wake(n.duration(duration)),
    onWake: (n) => n.finish(SUCCESS),
  });
}
