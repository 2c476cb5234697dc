import type { Named, Node } from '../../api/nodes.js';
import { defineNode } from '../../kernel/tree/description.js';
import { checkNamed } from '../arguments.js';
import { nextRound, runWhenReady } from './rounds.js';

/** Restarts its child after any outcome. While the child is not ready it sleeps, at no cost (T3). */
export function forever<B, S = unknown>(child: Node<B, S>, options: Named = {}): Node<B, S> {
  checkNamed('forever', options);
  return defineNode({
    kind: 'forever',
    name: options.name,
    pure: true,
    children: [child],
    chooses: true,
    loops: true,
    ready: (n) => Boolean(n.ready(0)),
    start: runWhenReady,
    onChild: nextRound,
    onChange: nextRound,
    onWake: runWhenReady,
  });
}
