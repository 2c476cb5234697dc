import type { Inspection, Probe, Scope } from '../../api/contract.js';
import { FAILURE, SUCCESS } from '../../api/events.js';
import type { Outcome } from '../../api/events.js';
import type { AnyNode, Child, KeysOf, Named, Node, Parent, PreemptRule, SelfOf } from '../../api/nodes.js';
import { defineNode } from '../../kernel/tree/description.js';
import { refuse } from '../../support/checks.js';
import { checkNamed } from '../arguments.js';
import { checkPreempt, displacement, maySuspend, NONE } from './preempt.js';
import { scoredBranches } from './scores.js';
import type { Score } from './scores.js';

/** When and how `utility` changes branch. */
export interface UtilityOptions<B> extends Named {
  /** Another branch takes over only if it scores more than this above the active one. Default: 0. */
  margin?: number;
  /** What happens to the branch that is displaced. Default: `'stop'`. */
  preempt?: PreemptRule<B>;
}

/**
 * A selector that ranks its branches by score; the earlier one wins a tie. A branch that is not ready, or
 * whose score is not above 0, is left out, and an active one whose score falls to 0 is stopped. It succeeds
 * when a branch does, unless a suspended one is waiting. It passes over one that fails, as a selector does,
 * or until its score has been 0, and fails when none is left.
 */
export function utility<
  B,
  S = unknown,
  const N extends readonly AnyNode[] = [],
  G = B & KeysOf<N[number]>,
  GS = S & SelfOf<N[number]>,
>(
  branches: { readonly [I in keyof N]: { score: Score<G, GS>; node: Child<B, S, N[I]> } } & readonly {
    score: Score<G, GS>;
    node: unknown;
  }[],
  options: UtilityOptions<G> = {},
): Parent<B, S, N[number] | Node<G, GS>> {
  const label = checkNamed('utility', options, ['margin', 'preempt']);
  const { children, guards, scoreOf, watchScore, isWanted } = scoredBranches(label, 'score', branches);
  const { name, margin = 0, preempt = 'stop' } = options;
  if (typeof margin !== 'number' || !(margin >= 0)) refuse(`${label}: margin`, 'a number, 0 or more', margin);
  checkPreempt(label, preempt);
  type Look = Inspection<G, unknown, unknown>;

  /** The first branch from `from` and before `to` that scores more than `lead` above the `holder`, if that scores at all. */
  const nextAbove = (n: Probe, from: number, to: number, holder: number, lead: number): number =>
    n.effect((outside) => {
      const held = holder === NONE ? 0 : scoreOf(outside, holder);
      const bar = held > 0 ? held + lead : 0;
      for (let index = from; index < to; index++) if (scoreOf(outside, index) > bar) return index;
      return NONE;
    });

  /** A need that has passed and comes back is a new one, even if its branch failed last time. A `forgiver` sees to that. */
  const follow = (n: Probe, index: number, forgiver?: Look) => {
    if (!forgiver?.isPassedOver(index)) watchScore(n, index);
    else if (!isWanted(n, index)) forgiver.readmit(index);
  };

  // Scores are compared a stretch at a time, up to a branch with entry guards, so that all guards are read in order.
  const stretchEnds = children.flatMap((child, index) =>
    child.definition.ready || index === children.length - 1 ? [index + 1] : [],
  );

  /** The ready branch with the highest score, if that is more than the margin above the `holder`'s. */
  const best = (n: Probe, forgiver?: Look, holder = NONE) => {
    let winner = NONE;
    let from = 0;
    for (const to of stretchEnds) {
      for (let index = from; index < to; index++) follow(n, index, forgiver);
      while (from < to) {
        const index =
          winner === NONE ? nextAbove(n, from, to, holder, margin) : nextAbove(n, from, to, winner, 0);
        if (index !== NONE && n.ready(index)) winner = index;
        from = index === NONE ? to : index + 1;
      }
    }
    return winner;
  };

  const rivalOf = (n: Look, active: number) => best(n, n, watchScore(n, active) ? active : NONE);

  const isOver = (n: Look, end: Outcome | 'suspended') =>
    end === SUCCESS &&
    !(maySuspend(preempt) && n.holding && children.some((_, index) => n.isHeld(index) && isWanted(n, index)));

  const choose = (n: Scope<G, unknown, undefined>, index: number, end: Outcome | 'suspended') => {
    const next = isOver(n, end) ? NONE : best(n, n);
    if (next === NONE) n.finish(end === SUCCESS ? SUCCESS : FAILURE);
    else if (next !== index || end !== SUCCESS || !n.yields()) n.run(next);
    else n.cursor = index;
  };

  const reconsider = (n: Scope<G, unknown, undefined>) => {
    const { active } = n;
    if (active === NONE) return choose(n, n.cursor, SUCCESS);
    // During a hand-over the scores are still watched, for one that lapses.
    if (n.isLeaving(active)) children.forEach((_, index) => follow(n, index, n));
    const how = displacement(preempt, n, active, rivalOf);
    // A branch that is no longer wanted at all is not kept for later.
    if (how !== 'abort' && !n.isLeaving(active) && !isWanted(n, active)) n.halt(active);
    else if (how) n.halt(active, how);
  };

  return defineNode<G>({
    kind: 'utility',
    name,
    pure: true,
    children,
    guards,
    chooses: true,
    // An interrupter that runs again is a loop. The cursor says which one is waiting for a frame to do so.
    ...(maySuspend(preempt) && { loops: true, cursor: NONE, onWake: reconsider }),
    ready(n) {
      const index = best(n);
      return index !== NONE && n.ready(index);
    },
    start: (n) => choose(n, NONE, 'stopped'),
    onOutcome(n, index, result) {
      if (result === FAILURE) n.passOver(index);
      return isOver(n, result) ? result : undefined;
    },
    onCutShort(n, index, result) {
      if (result === FAILURE) n.passOver(index);
      return isOver(n, result) || best(n) === NONE ? result : undefined;
    },
    onChild: choose,
    onChange: reconsider,
  }) as Node<unknown>;
}
