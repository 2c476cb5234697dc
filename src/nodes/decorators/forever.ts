import type { Node, NodeOptions } from '../../api/nodes.js';
import { builtIn } from '../../tree/definition.js';
import { checkNamed, nameAndTags } from '../arguments.js';
import { nextRound, runWhenReady } from './rounds.js';

/** Restarts its child after any outcome. While the child is not ready it sleeps, at no cost (T3). */
export function forever<B, S = unknown, W = Partial<B>>(
  child: Node<B, S, W>,
  options: NodeOptions = {},
): Node<B, S, W> {
  checkNamed('forever', options);
  return builtIn({
    kind: 'forever',
    ...nameAndTags(options),
    children: [child],
    chooses: true,
    ready: 'child',
    start: runWhenReady,
    onChild: nextRound,
    onChange: nextRound,
    onWake: runWhenReady,
  });
}
