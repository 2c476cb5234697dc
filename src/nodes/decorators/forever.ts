import type { Scope } from '../../api/contract.js';
import type { Named, Node } from '../../api/nodes.js';
import { defineNode } from '../../kernel/tree/description.js';
import { checkNamed } from '../arguments.js';

/** Restarts its child after any outcome. While the child is not ready it sleeps, at no cost (T3). */
export function forever<B, S = unknown>(child: Node<B, S>, options: Named = {}): Node<B, S> {
  checkNamed('forever', options);
  return defineNode({
    kind: 'forever',
    name: options.name,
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

/** Runs the child of an endless loop if it is ready, and otherwise watches its entry guards. */
export function runWhenReady(n: Scope<unknown, unknown, unknown>): void {
  if (n.active < 0 && n.ready(0)) n.run(0);
}

/** The same, but first waits for a frame if the last round took no time. */
export function nextRound(n: Scope<unknown, unknown, unknown>): void {
  if (n.active < 0 && !n.isWaking && n.ready(0) && !n.yields()) n.run(0);
}
