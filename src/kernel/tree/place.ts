import type { NodeInfo } from '../../api/events.js';
import type { Phase } from '../../api/nodes.js';
import type { Key, Keyspace } from '../../blackboard/keys.js';
import type { Values } from '../../api/blackboard.js';
import type { AgentState } from '../agent-state.js';
import type { Job } from '../work/task.js';
import type { Ending } from '../word.js';
import type { AnyKind, Description } from './description.js';
import type { GuardSpec } from './guard-spec.js';

/** In place of a slot that a node has no use for. */
export const NO_SLOT = -1;

/** What the lifecycle asks of a node: one driver runs phases, the other a kind's calls. */
export interface Driver {
  /** The node has emitted `initializing`. */
  start(agent: AgentState, place: Place): void;
  /** The node's turn in the list of starts has come, and it is suspended or running. */
  carryOn(agent: AgentState, place: Place): void;
  /** A child's result is decided. Returns the node's own, if that follows. */
  conclude(agent: AgentState, place: Place, child: Place, ending: Ending, cutShort: boolean): Ending;
  /** A child of this live, undecided node is done, or suspended (`Ending.None`). */
  childEnded(agent: AgentState, place: Place, child: Place, ending: Ending): void;
  /** The children are out of the way. Begins the node's own clean-up; returns whether that is still going. */
  cleanUp(agent: AgentState, place: Place): boolean;
  /** The node is about to emit `done`, even if its clean-up was cut short. */
  finalize(agent: AgentState, place: Place): void;
}

/** A node at one place in a compiled tree: what all agents share, and where each keeps the rest. */
export class Place {
  readonly children: Place[] = [];
  readonly sites: Site[] = [];
  /** The stream and filtered guards that last as long as this node is active (R2). */
  readonly hosted: Site[] = [];
  /** The slots of the alarms that pause and end with this node. */
  readonly alarms: number[] = [];
  /** The different pieces of work that it has begun, for any agent. */
  readonly jobs: Job[] = [];
  readonly kind: AnyKind;
  /** Whether the node is driven by phases. */
  readonly hasPhases: boolean;

  // Its numbers in a control state.
  word = NO_SLOT;
  cursor = NO_SLOT;
  /** Which guards the node watches: those that bear the same stamp. */
  stamp = NO_SLOT;
  /** Two: the index of the first open child, and the one after the last. */
  range = NO_SLOT;

  // Its slots in an agent.
  /** Its public state, and where in the slot that lies. */
  shown = NO_SLOT;
  shownShift = 0;
  memory = NO_SLOT;
  /** Two slots: the moment at which the latest round began, and how many came with no tick between (T3). */
  round = NO_SLOT;
  /** The work in flight. */
  task = NO_SLOT;
  wake = NO_SLOT;
  /** The alarm that ends this branch's being passed over. */
  retry = NO_SLOT;
  retryAfter = Infinity;
  /** Where the guards of this node and all below it lie among the tree's. */
  sitesStart = 0;
  sitesEnd = 0;

  /** What its guards and durations are given as `bb`. */
  view: Values | undefined = undefined;
  kept: Key | undefined = undefined;
  /** The private keys that return to their defaults when this node is done. */
  resets: readonly Key[] | undefined = undefined;
  /** The node whose `stop` or `suspend` subtree this one is part of. */
  cleansFor: Place | undefined = undefined;
  /** Whether this node or one below it makes a stop wait for its children. */
  hasShield = false;
  /** A reload is taking this node out of the tree: it may finish stopping, but never starts. */
  isRetired = false;
  private cachedInfo: NodeInfo | undefined = undefined;

  constructor(
    readonly description: Description,
    readonly driver: Driver,
    /** Its position in the whole tree, parents first: also the order in which nodes start. */
    readonly index: number,
    readonly parent: Place | undefined,
    /** Its position among its parent's children. */
    readonly ordinal: number,
    /** The last part of its path. */
    readonly segment: string,
    public space: Keyspace,
  ) {
    this.kind = description.definition;
    this.hasPhases = this.kind.phases !== undefined;
  }

  get info(): NodeInfo {
    const { kind, name = kind } = this.kind;
    return (this.cachedInfo ??= Object.freeze({
      name,
      kind,
      path: this.parent ? `${this.parent.info.path}/${this.segment}` : this.segment,
    }));
  }

  /** The child that is this node's work for a phase, if a subtree does that work. */
  subtree(phase: Phase): Place | undefined {
    const work = this.kind.phases?.[phase];
    return typeof work === 'number' ? this.children[work] : undefined;
  }
}

/** A guard at one place in a compiled tree. */
export class Site {
  /** For each key, by index, the bit that stands for it in `reads`. Learnt as the guard reads keys. */
  readonly bits: number[] = [];
  /** For each key, by index, where this guard stands among its readers. */
  readonly positions: number[] = [];
  /** The keys that it has ever read, and those among them that had many readers before it. */
  readonly keys: Key[] = [];
  readonly crowdedKeys: Key[] = [];
  /** The slot of its value. */
  value = NO_SLOT;
  /** For a stream: the hidden key that it feeds. */
  hidden: Key | undefined = undefined;
  /** For a filtered guard: the alarm that lets its change through. */
  filter = NO_SLOT;
  /** The node with which its subscription and filter last. */
  host: Place;

  constructor(
    readonly spec: GuardSpec,
    readonly place: Place,
    /** Its position in the whole tree, outer guards first: also the order in which they decide (R4). */
    readonly index: number,
    /** In the control state: the keys that it read last, what came of that, and whether it is out of date. */
    readonly reads: number,
    /** Who read it last: a node's stamp, or below zero a branch that is passed over. */
    readonly stamp: number,
  ) {
    this.host = place;
  }
}
