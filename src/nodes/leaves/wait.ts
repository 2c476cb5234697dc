import { SUCCESS } from '../../api/events.js';
import type { Duration, Named, Node } from '../../api/nodes.js';
import { defineNode } from '../../kernel/tree/description.js';
import { checkDuration, checkNamed } from '../arguments.js';
import { wakeAfter } from '../waking.js';

/** Succeeds after a time. */
export function wait<B, S = unknown>(duration: Duration<B, S>, options: Named = {}): Node<B, S> {
  checkDuration(`${checkNamed('wait', options)}: the duration`, duration);
  return defineNode<B, S>({
    kind: 'wait',
    name: options.name,
    pure: true,
    start: wakeAfter(duration),
    onWake: (n) => n.finish(SUCCESS),
  });
}
