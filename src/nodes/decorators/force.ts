import { FAILURE, SUCCESS } from '../../api/events.js';
import type { Result } from '../../api/events.js';
import type { Named, Node } from '../../api/nodes.js';
import { defineNode, isCheck } from '../../kernel/tree/description.js';
import { checkNamed } from '../arguments.js';

function force<B, S>(kind: string, result: Result, child: Node<B, S>, options: Named): Node<B, S> {
  checkNamed(kind, options);
  return defineNode({
    kind,
    name: options.name,
    pure: true,
    children: [child],
    isCheck: isCheck(child),
    ready: (n) => n.ready(0) === true || (result === SUCCESS && SUCCESS),
    onOutcome: () => result,
  });
}

/** Succeeds however its child ends: an optional step. An error in the child is still reported. */
export function forceSuccess<B, S = unknown>(child: Node<B, S>, options: Named = {}): Node<B, S> {
  return force('forceSuccess', SUCCESS, child, options);
}

/** Fails however its child ends, so that a selector goes on to its next branch. */
export function forceFailure<B, S = unknown>(child: Node<B, S>, options: Named = {}): Node<B, S> {
  return force('forceFailure', FAILURE, child, options);
}
