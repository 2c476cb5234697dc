import type { Hook, Named, Node, Phase } from '../../api/nodes.js';
import { defineNode, Description } from '../../kernel/tree/description.js';
import { checkFunction, refuse } from '../../support/checks.js';
import { checkNamed } from '../arguments.js';

/** The phases, in the order in which a node meets them. */
export const PHASES: readonly Phase[] = ['init', 'run', 'suspend', 'resume', 'stop'];

/** An action's hooks, and its memory. */
export type ActionHooks<B, S, M> = Named & {
  /** Makes `ctx.memory` for each activation. */
  memory?: () => M;
  /** The deadline of its `stop` and `suspend` work, in place of the world's. */
  stopTimeout?: number;
} & { [P in Phase]?: Hook<B, S, M> };

/** A leaf that does one piece of work. */
export function action<B, S = unknown>(run: Hook<B, S>, options?: Named): Node<B, S>;
/** A leaf with a hook for each phase. With no `run` it holds until it is stopped, at no cost. */
export function action<B, S = unknown, M = undefined>(hooks: ActionHooks<B, S, M>): Node<B, S>;
export function action<B, S, M>(work: Hook<B, S, M> | ActionHooks<B, S, M>, options: Named = {}): Node<B, S> {
  const named = checkNamed('action', options);
  if (typeof work !== 'function' && (typeof work !== 'object' || work === null)) {
    refuse(`${named}: the work`, 'a function, or an object of hooks', work);
  }
  const hooks = typeof work === 'function' ? { ...options, run: work } : { ...options, ...work };
  const label = checkNamed('action', hooks, ['memory', 'stopTimeout', ...PHASES]);
  const { name, memory, stopTimeout, ...phases } = hooks as ActionHooks<B, S, M>;
  for (const phase of PHASES) {
    const hook = phases[phase];
    if (hook instanceof Description)
      refuse(`${label}: ${phase}`, 'a function (lifecycle() takes nodes)', hook);
    checkFunction(`${label}: ${phase}`, hook);
  }
  return defineNode({ kind: 'action', name, memory, stopTimeout, phases });
}
