import type { Phase } from '../api/nodes.js';

/** The phases, in the order in which a node meets them. */
export const PHASES: readonly Phase[] = ['init', 'run', 'suspend', 'resume', 'stop'];

/** The phase whose work a parent's child is, if any. `phases` names such a child by its position. */
export function phaseOfChild(
  phases: { readonly [P in Phase]?: unknown } | undefined,
  ordinal: number,
): Phase | undefined {
  return phases && PHASES.find((phase) => phases[phase] === ordinal);
}
