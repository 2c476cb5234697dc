import { FAILURE, SUCCESS } from '../../api/events.js';
import type { Node, NodeOptions } from '../../api/nodes.js';
import { builtIn } from '../../tree/definition.js';
import type { BuiltInScope } from '../../tree/spec.js';
import { checkCount } from '../../support/checks.js';
import { checkNamed, nameAndTags } from '../arguments.js';
import { countedRounds } from './rounds.js';

/** Runs its child until it fails or is not ready, or has succeeded `times` times (default: no limit). */
export function repeat<B, S = unknown, W = Partial<B>>(
  child: Node<B, S, W>,
  options: NodeOptions & { times?: number } = {},
): Node<B, S, W> {
  const label = checkNamed('repeat', options, ['times']);
  const { times = Infinity } = options;
  checkCount(`${label}: times`, times);
  const isEndless = times === Infinity;
  const round = (n: BuiltInScope<B, S, number>) => (n.ready(0) ? n.run(0) : n.finish(FAILURE));
  return builtIn<B, S, number>({
    kind: 'repeat',
    ...nameAndTags(options),
    params: [times],
    children: [child],
    finite: !isEndless,
    ready: times === 0 ? () => SUCCESS : 'child',
    ...countedRounds(
      (status) => status === SUCCESS,
      () => times,
    ),
    start: (n) => (times === 0 ? n.finish(SUCCESS) : round(n)),
    onChild(n) {
      if (!isEndless || !n.ready(0) || !n.yields()) round(n);
    },
    onWake: isEndless ? round : undefined,
  });
}
