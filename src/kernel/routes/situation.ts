import type { Key } from '../../blackboard/keys.js';
import type { AgentState } from '../agent-state.js';
import { hasRead, Reads } from '../guards/tracker.js';
import { isRemembered, passedOverBranchOf, watcherOf } from '../guards/watchers.js';
import { NOTHING_SHOWN } from '../shown.js';
import { NO_SLOT } from '../tree/place.js';
import { MAX_WAYS, Step } from './step.js';
import type { Effect } from './step.js';

/** What sets the laws going: a command, a result, an alarm. It works on the control state, unlike an effect. */
export type Cue<T> = (agent: AgentState, subject: T, detail: number) => void;

/** A control state that settled agents share, and the routes that have been seen to lead out of it. */
export class Situation {
  /** By key index: whether a guard has read the key, and where the routes for its change begin. */
  private readonly byKey: (Step | null | undefined)[] = [];
  private readonly byCue: Step[] = [];

  /** Nothing may change `control` from now on. */
  constructor(
    readonly control: number[],
    read: Iterable<Key> = [],
  ) {
    for (const key of read) this.byKey[key.index] = null;
  }

  heeds(key: Key): boolean {
    return this.byKey[key.index] !== undefined;
  }

  /** Where the routes begin for a change of one key, which `cue` takes in. */
  exitByKey(key: Key, cue: Cue<Key>): Step {
    return (this.byKey[key.index] ??= exitOf(cue, key, 0));
  }

  /** Where the routes begin for any other cue, unless there are too many to search. */
  exitByCue<T>(cue: Cue<T>, subject: T, detail: number): Step | undefined {
    const { byCue } = this;
    for (let index = 0; index < byCue.length; index++) {
      const exit = byCue[index]!;
      if (exit.effect === cue && exit.subject === subject && exit.detail === detail) return exit;
    }
    if (byCue.length >= MAX_WAYS) return undefined;
    const exit = exitOf(cue, subject, detail);
    byCue.push(exit);
    return exit;
  }
}

const exitOf = <T>(cue: Cue<T>, subject: T, detail: number): Step =>
  new Step(undefined, 0, cue as Effect<unknown>, subject, detail, NOTHING_SHOWN);

/**
 * Rids a settled agent's control state of what only tells how it got there, so that it equals that of any agent
 * which would go on alike. Returns false if the state is not complete in itself, and so cannot be shared.
 */
export function normalize(agent: AgentState): boolean {
  const { control } = agent;
  const { places, sites } = agent.binding.layout;
  let isComplete = true;
  for (const site of sites) {
    const reads = control[site.reads]!;
    if (reads === 0 && control[site.stamp] === 0) continue;
    if (!isRemembered(agent, site)) control[site.reads] = 0;
    else if (reads & Reads.More) isComplete = false;
    if (!passedOverBranchOf(agent, site)) control[site.stamp] = (watcherOf(agent, site)?.index ?? -1) + 1;
  }
  for (const { stamp, index } of places)
    if (stamp !== NO_SLOT && control[stamp] !== 0) control[stamp] = index + 1;
  return isComplete;
}

/** The keys whose change would put one of an agent's guards out of date. */
export function keysRead(agent: AgentState): Key[] {
  return agent.binding.layout.sites.flatMap((site) => {
    const reads = agent.int(site.reads);
    return reads === 0 || reads & Reads.Stale ? [] : site.keys.filter((key) => hasRead(agent, site, key));
  });
}
