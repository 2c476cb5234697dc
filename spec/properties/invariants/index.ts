import { printTurns } from '../print.js';
import type { NodeSpec, Scenario } from '../scenario.js';
import type { Turn } from '../trace.js';
import { unitsConserved } from './claims.js';
import { errorsReported } from './errors.js';
import { pollsFresh, stallsSkipped } from './freshness.js';
import { View, type Invariant, type Watcher } from './invariant.js';
import { noSubscriptionLeft, noTimerLeft, noWorkAtRest } from './leaks.js';
import { nesting, oneBranchAtATime } from './nesting.js';
import { hookPairing, ownResults, subtreePairing } from './pairing.js';
import { guardsObeyed, noIdleParent, stopsEnd } from './progress.js';
import { itemsConserved } from './queues.js';
import { eventShape } from './shape.js';

const INVARIANTS: Record<string, Invariant> = {
  'every activation follows the transition table': eventShape,
  'a parent begins before its children and is done after them': nesting,
  'one branch is busy at a time': oneBranchAtATime,
  'init and stop hooks come in pairs': hookPairing,
  'no subscription outlives its work': noSubscriptionLeft,
  'no timer outlives the tree': noTimerLeft,
  'a node at rest does no work': noWorkAtRest,
  'no parent waits for nothing': noIdleParent,
  'a stop always ends in done': stopsEnd,
  'each error is reported once': errorsReported,
};

/** These go by a node's options or the order of its children, so they need a tree that stays the same. */
const OF_ONE_TREE: Record<string, Invariant> = {
  'init and stop subtrees come in pairs': subtreePairing,
  'an action moves on only by the results of its own work': ownResults,
  'a settled tree obeys its guards': guardsObeyed,
  'polled guards are fresh when a node starts': pollsFresh,
  'time that a stall has lost is not replayed': stallsSkipped,
  'no queue item is lost or completed twice': itemsConserved,
  'no unit of a claim is lost or doubled': unitsConserved,
};

/** Throws where `turns` first breaks a rule, with the rule and the trace up to that turn. `roots` hold every node of a tree that changed. */
export function assertInvariants(scenario: Scenario, turns: Turn[], roots?: NodeSpec[]): void {
  const view = new View(scenario, roots);
  const watchers = Object.entries({ ...INVARIANTS, ...(roots ? {} : OF_ONE_TREE) }).map(([rule, watch]) => ({
    rule,
    ...watch(view),
  }));
  for (const [index, turn] of turns.entries()) {
    const tellAll = (tell: (watcher: Watcher) => void) => {
      for (const watcher of watchers) {
        try {
          tell(watcher);
        } catch (cause) {
          const trace = printTurns(turns.slice(0, index + 1));
          const fault = (cause as Error).message;
          throw new Error(`Broken: ${watcher.rule}\n${fault}\n\n${trace}`, { cause });
        }
      }
    };
    for (const name of turn.lost ?? []) {
      tellAll((watcher) => watcher.lost?.(view.node(name)));
      view.forget(name);
    }
    for (const entry of turn.entries) {
      tellAll((watcher) => {
        if (entry.type === 'event') watcher.event?.(entry, view.node(entry.node), turn);
        watcher.entry?.(entry, turn);
      });
      view.apply(entry);
    }
    tellAll((watcher) => watcher.settled?.(turn));
  }
}
