import { hasThrown, Source } from '../../internal.js';
import type { AgentHandle, CompiledGuard, GuardResult } from '../../internal.js';
import type { ValueEncoder } from '../format/values.js';
import type { Journal } from './journal.js';
import type { EntryOf } from './log.js';

/** One reading of a guard, with the one before it. */
export interface GuardReading {
  readonly result: GuardResult;
  readonly last: GuardResult;
  /** Whether one of its keys had been written since the last. */
  readonly isWritten: boolean;
}

const contentOf = (value: unknown): unknown => (hasThrown(value) ? value.error : value);

const isSameResult = (a: GuardResult, b: GuardResult): boolean =>
  Object.is(contentOf(a.value), contentOf(b.value)) &&
  a.isUntracked === b.isUntracked &&
  a.keys.length === b.keys.length &&
  a.keys.every((key, at) => key === b.keys[at]);

/** Whether a guard has changed although none of its keys has. A new object in place of an old one does not count. */
function hasDrifted({ result: { value }, last, isWritten }: GuardReading): boolean {
  if (isWritten || hasThrown(value) || Object.is(value, last.value)) return false;
  return typeof value !== 'object' || !value || !last.value;
}

/** Logs the guards that have shown that they depend on more than keys. A replay reads the others for itself. */
export class GuardLog {
  /** The latest result that was logged, of each such guard. */
  private readonly logged = new WeakMap<AgentHandle, Map<CompiledGuard, GuardResult>>();

  constructor(
    private readonly log: Journal,
    private readonly values: ValueEncoder,
  ) {}

  note(agent: AgentHandle, guard: CompiledGuard, reading: GuardReading): void {
    const { source } = guard.definition;
    if (source === Source.Stream || source === Source.Derive) return;
    const { result } = reading;
    const logged = this.logged.get(agent)?.get(guard);
    const isNeeded = logged
      ? !isSameResult(logged, result)
      : source === Source.Poll || result.isUntracked || hasDrifted(reading);
    if (!isNeeded) return;
    this.logged.set(agent, (this.logged.get(agent) ?? new Map()).set(guard, result));
    this.log.add({
      is: 'guard',
      node: guard.node.rank,
      guard: guard.ordinal,
      value: this.store(result.value, reading.last.value),
      reads: result.keys.map((key) => key.index).sort((a, b) => a - b),
      untracked: result.isUntracked,
    });
  }

  private store(value: unknown, before: unknown): EntryOf<'guard'>['value'] {
    const { values } = this;
    if (hasThrown(value)) return values.writeError(value.error);
    if (values.knows(value)) return values.write(value, String);
    if (value && typeof value === 'object' && value === before) return ['same'];
    try {
      return values.writeCopy(value, String);
    } catch {
      return ['object'];
    }
  }
}
