import { FAILURE, RUNNING } from '../../../index.js';
import type { Blackboard } from '../../../index.js';
import { builtIn } from '../../../internal.js';
import type { Values } from '../../../internal.js';
import { forecast, keyGuard, readinessOf, SKIPPED } from './status.js';
import type { Call, Part, Probe, Status } from './status.js';

/** What a gate does in place of running its child. `RUNNING` waits. */
export type Verdict = Status | typeof RUNNING;

/** One reason not to run a child. */
export interface Rule {
  readonly applies: (bb: Values) => unknown;
  readonly verdict: Verdict;
  /** It also stops a child that is running. */
  readonly interrupts?: boolean;
}

/** What a gate remembers from one activation to the next, in keys of its own. */
interface GateState {
  readonly own: Values;
  readonly onEnter?: (blackboard: Blackboard<Values>) => void;
}

/** Runs its child unless a rule applies. The first one that does gives the verdict. */
export function gate(
  kind: string,
  name: string | undefined,
  rules: readonly Rule[],
  child: Part,
  state?: GateState,
): Part {
  const onEnter = state?.onEnter;
  const verdictOf = (n: Probe, isRunning: boolean): Verdict | undefined => {
    for (const [index, { verdict, interrupts }] of rules.entries()) {
      if (isRunning && !interrupts) continue;
      if (n.watch(index)) return verdict;
      if (n.errored) return FAILURE;
    }
    return undefined;
  };
  const decide = (n: Call<undefined>) => {
    const isRunning = n.active >= 0;
    const verdict = verdictOf(n, isRunning);
    if (verdict === RUNNING) return isRunning ? n.halt(0) : undefined;
    if (verdict !== undefined) return n.finish(verdict);
    if (isRunning) return;
    onEnter?.(n.blackboard);
    n.run(0);
  };
  const node = builtIn<Values>({
    kind,
    name,
    children: [child.node],
    guards: rules.map((rule) => keyGuard(rule.applies)),
    skips: true,
    keys: state && { own: state.own, keep: true },
    ready(n) {
      const verdict = verdictOf(n, false);
      if (verdict === RUNNING || (verdict === undefined && onEnter)) return true;
      return readinessOf(verdict ?? forecast(n, 0));
    },
    holds: (n) => verdictOf(n, true) !== FAILURE,
    start: decide,
    onChange: decide,
    onOutcome: (_n, _index, status) => status,
    onChild: decide,
  });
  return {
    node,
    canSkip: child.canSkip || rules.some((rule) => rule.verdict === SKIPPED),
    isInstant: child.isInstant && rules.every((rule) => rule.verdict !== RUNNING),
  };
}
