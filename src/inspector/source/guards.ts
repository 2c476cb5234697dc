import { hasThrown, isNegation } from '../../internal.js';
import type { AgentView, CompiledGuard, GuardState, Key } from '../../internal.js';
import type { GuardReading } from '../protocol.js';
import { showError } from './show.js';
import type { Show } from './show.js';

const MAX_VALUE_TEXT = 120;

/** Tells what an agent's guards said when the runtime last read them. It never calls one. */
export class GuardWatch {
  /** For each guard, what its last reading was made from. */
  private readonly seen: (GuardState | undefined)[] = [];

  constructor(
    private readonly view: AgentView,
    private readonly labels: ReadonlyMap<Key, string>,
    private readonly show: Show,
  ) {}

  hasChanged(guard: CompiledGuard): boolean {
    const [seen, now] = [this.seen[guard.rank], this.stateOf(guard)];
    if (!seen || !now) return seen !== now;
    return (
      !Object.is(seen.value, now.value) ||
      seen.isWatched !== now.isWatched ||
      seen.keys.length !== now.keys.length ||
      seen.keys.some((key, at) => key !== now.keys[at])
    );
  }

  read(guard: CompiledGuard): GuardReading {
    const state = (this.seen[guard.rank] = this.stateOf(guard));
    const { value: own, keys = [], isWatched = false, isPolled = false } = state ?? {};
    const value = isNegation(guard.read) && typeof own === 'boolean' ? !own : own;
    return {
      node: guard.node.rank,
      guard: guard.ordinal,
      value: state && this.textOf(value),
      isTruthy: Boolean(value) && !hasThrown(value),
      isWatched,
      isPolled,
      keys: keys.toSorted((a, b) => a.index - b.index).flatMap((key) => this.labels.get(key) ?? []),
    };
  }

  /** The runtime lets go of readings that it no longer needs. The view keeps showing the last. */
  private stateOf(guard: CompiledGuard): GuardState | undefined {
    const seen = this.seen[guard.rank];
    return this.view.guardState(guard) ?? (seen && { ...seen, isWatched: false, isPolled: false });
  }

  private textOf(value: unknown): string {
    return hasThrown(value)
      ? `threw: ${showError(value.error, this.show)}`
      : this.show(value, MAX_VALUE_TEXT).text;
  }
}
