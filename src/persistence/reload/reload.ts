import { defineTree } from '../../index.js';
import type { Tree, World } from '../../index.js';
import {
  Bit,
  blame,
  checkTree,
  checkWorld,
  decideBeforeCut,
  Flag,
  freshSlots,
  isAtRest,
  isLive,
  restart,
  Stage,
  stageOf,
  stop,
} from '../../internal.js';
import type { AgentState, Layout, PendingReload, Place } from '../../internal.js';
import { Match } from '../snapshot/match.js';
import type { AnyTree } from '../snapshot/options.js';
import { shapeOf } from '../snapshot/shape.js';
import { transplant } from './transplant.js';

/** The way from one version of a tree to the next. */
class Plan {
  /** The old tree with the new keys as well. Agents run it while their removed nodes stop. */
  readonly interim: Layout;
  /** The outermost of the nodes that are removed, by index. */
  readonly removed: readonly number[];

  constructor(
    from: Layout,
    readonly to: Layout,
  ) {
    const match = new Match(shapeOf(from), to);
    const removed = from.places.filter(
      ({ index, parent }) => !match.place(index) && (!parent || match.place(parent.index)),
    );
    this.removed = removed.map(({ index }) => index);
    // A default that cannot be copied must fail here, before any agent is touched.
    freshSlots(to);
    const defaults = [...to.space.keys, ...from.space.keys].map(([name, key]) => [name, key.initial]);
    this.interim = defineTree(Object.fromEntries(defaults), from.root.description, {
      name: from.name,
    }) as Layout;
    // Clean-up is never interrupted (L6), so a removed part of it is waited for.
    for (const index of this.removed) this.interim.places[index]!.isRetired = !from.places[index]!.cleansFor;
  }

  /** The removed nodes that an agent is in the middle of. */
  busyIn(agent: AgentState): Place[] {
    return this.removed
      .map((index) => agent.binding.layout.places[index]!)
      .filter((place) => !isAtRest(agent.word(place)));
  }
}

/** One agent's way through one reload or more. */
class Move implements PendingReload {
  readonly plans: Plan[] = [];
  holdsRoot = false;
  private isRetiring = false;

  constructor(private readonly agent: AgentState) {}

  get target(): Layout {
    return this.plans.at(-1)!.to;
  }

  proceed(): boolean {
    const { agent, plans } = this;
    const plan = plans[0]!;
    if (!agent.closed && plan.busyIn(agent).length > 0) return !this.isRetiring && this.retire(plan);
    this.isRetiring = false;
    plans.shift();
    if (plans.length === 0) {
      agent.more.reload = undefined;
      agent.flags &= ~Flag.Reloading;
    }
    const { root } = agent.binding.layout;
    if (root.isRetired && this.holdsRoot) agent.update(root, 0, Bit.Held);
    if (!agent.closed) transplant(agent, plan.to, true);
    return true;
  }

  private retire(plan: Plan): true {
    const { agent } = this;
    this.isRetiring = true;
    transplant(agent, plan.interim, false);
    for (const place of plan.busyIn(agent)) {
      if (!place.isRetired) continue;
      const word = agent.word(place);
      agent.gate.cause = undefined;
      blame(agent, 'reload');
      decideBeforeCut(agent, place);
      stop(agent, place);
      if (place.parent === undefined) askForNewRoot(agent, place, word);
    }
    return true;
  }
}

/** The new root is to be as the old one was: running, suspended, or over. */
function askForNewRoot(agent: AgentState, root: Place, word: number): void {
  const isWanted = (word & Bit.GoAsked) !== 0;
  if (!isWanted && (stageOf(word) === Stage.Stopping || word & (Bit.StopAsked | Bit.Decided))) return;
  restart(agent, root);
  if (!isWanted && !isLive(word)) agent.more.reload!.holdsRoot = true;
}

/**
 * Moves every agent that runs `oldTree` to `newTree`. Nodes whose path is unchanged keep their state and work.
 * Removed ones stop gracefully first, under the old tree. Given a function that throws in place of the new tree,
 * it changes nothing. Returns how many agents it moves.
 */
export function reload<B, S>(
  world: World,
  oldTree: AnyTree,
  newTree: Tree<B, S> | (() => Tree<B, S>),
): number {
  const { engine } = checkWorld('reload: the world', world);
  const from = checkTree('reload: the old tree', oldTree);
  const to = checkTree('reload: the new tree', typeof newTree === 'function' ? newTree() : newTree);
  if (from === to) return 0;
  const plan = new Plan(from, to);
  const agents = [...engine.agents.byId.values()].filter(
    (agent) => (agent.extras?.reload?.target ?? agent.binding.layout) === from,
  );
  engine.batch(() => {
    for (const agent of agents) {
      ((agent.more.reload ??= new Move(agent)) as Move).plans.push(plan);
      agent.flags |= Flag.Reloading;
      engine.enqueue(agent);
    }
  });
  return agents.length;
}
