import { FAILURE, SUCCESS } from '../../api/events.js';
import type { Named, Node } from '../../api/nodes.js';
import { defineNode, isCheck } from '../../kernel/tree/description.js';
import { checkNamed } from '../arguments.js';

/** Swaps success and failure. A failure that comes from an error stays one (R6). */
export function invert<B, S = unknown>(child: Node<B, S>, options: Named = {}): Node<B, S> {
  checkNamed('invert', options);
  return defineNode({
    kind: 'invert',
    name: options.name,
    pure: true,
    children: [child],
    isCheck: isCheck(child),
    ready(n) {
      const readiness = n.ready(0);
      return readiness ? readiness !== SUCCESS : !n.errored && SUCCESS;
    },
    onOutcome: (n, _, result) => (result === FAILURE && !n.errored ? SUCCESS : FAILURE),
  });
}
