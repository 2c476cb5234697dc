import type { AgentState } from '../agent-state.js';

/**
 * Something that the laws have done outside an agent's control state: a guard or a hook is called, an alarm is
 * set. It must neither read nor write that state. It answers with a small whole number, 0 or more.
 */
export type Effect<T> = (agent: AgentState, subject: T, detail: number) => number | boolean | void;

/** A fork with more ways than this is not worth searching. */
export const MAX_WAYS = 32;

/** One point of a route: an effect, and where each of its answers has led. */
export class Step {
  /** The first of the steps that have followed this one. Each names the next as its `rival`. */
  private next: Step | undefined = undefined;
  private rival: Step | undefined = undefined;

  constructor(
    readonly previous: Step | undefined,
    /** The answer of the previous step that leads here; its complement if the agent had news as well. */
    readonly label: number,
    /** Undefined at the end of a route, where the subject is the situation that it arrives in, and the detail is flags to set. */
    readonly effect: Effect<unknown> | undefined,
    readonly subject: unknown,
    readonly detail: number,
    /** How the nodes' public states have changed since the previous step; at the end, on the whole route. */
    readonly shown: readonly number[],
  ) {
    if (previous === undefined) return;
    // Last, since the usual answers tend to be met first.
    let last = previous.next;
    while (last?.rival) last = last.rival;
    if (last) last.rival = this;
    else previous.next = this;
  }

  get isFull(): boolean {
    let ways = 0;
    for (let way = this.next; way; way = way.rival) ways++;
    return ways >= MAX_WAYS;
  }

  after(label: number): Step | undefined {
    let way = this.next;
    while (way !== undefined && way.label !== label) way = way.rival;
    return way;
  }
}
