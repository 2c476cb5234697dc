import type { Scope } from '../../api/contract.js';
import { FAILURE, SUCCESS } from '../../api/events.js';
import type { Named, Node } from '../../api/nodes.js';
import { defineNode } from '../../kernel/tree/description.js';
import { checkCount } from '../../support/checks.js';
import { checkNamed } from '../arguments.js';

/** Runs its child until it fails or is not ready, or has succeeded `times` times (default: no limit). */
export function repeat<B, S = unknown>(
  child: Node<B, S>,
  options: Named & { times?: number } = {},
): Node<B, S> {
  const label = checkNamed('repeat', options, ['times']);
  const { name, times = Infinity } = options;
  checkCount(`${label}: times`, times);
  const isEndless = times === Infinity;
  const round = (n: Scope<B, S, number>) => (n.ready(0) ? n.run(0) : n.finish(FAILURE));
  return defineNode<B, S, number>({
    kind: 'repeat',
    name,
    pure: true,
    children: [child],
    chooses: true,
    loops: isEndless,
    finite: !isEndless,
    memory: () => 0,
    ready: (n) => (times === 0 ? SUCCESS : Boolean(n.ready(0))),
    start: (n) => (times === 0 ? n.finish(SUCCESS) : round(n)),
    onOutcome: (n, _, result) =>
      result === FAILURE || n.effect((outside) => ++outside.memory >= times) ? result : undefined,
    onChild(n) {
      if (!isEndless || !n.ready(0) || !n.yields()) round(n);
    },
    onWake: isEndless ? round : undefined,
  });
}
