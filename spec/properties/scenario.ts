// A scenario is plain JSON data: it can be printed, shrunk, stored and played any number of times.
import type * as bt from 'rx-behavior-tree';

/** The length of a frame, in ms. */
export const FRAME = 10;
/** How long a stall of the host lasts, in ms. */
export const STALL = 150;
/** The blackboard keys that guards read and that hooks and scripts write. */
export const KEYS = ['a', 'b', 'c'] as const;
/** One of {@link KEYS}. */
export type Key = (typeof KEYS)[number];
/** The blackboard of every random tree. Besides these keys, each `consume` has one of its own name. */
export interface Board extends Record<Key, number> {
  /** A queue of serial numbers. */
  jobs: number[];
  /** A queue of values for {@link KEYS}, which are 0, 1 or 2. */
  stimuli: number[];
  /** What claims take from: a count, and a list. */
  tools: number;
  seats: string[];
  /** Written by nodes that take `into`, and read by none. */
  item: unknown;
}
/** What is there to claim at first. */
export const UNITS = { tools: 1, seats: ['stool', 'bench'] };
/** A call on the agent. */
export type Command = 'start' | 'stop' | 'suspend' | 'resume' | 'destroy';

/** One node of a random tree. */
export interface NodeSpec {
  /** A row of the table in `kinds.ts`. */
  kind: string;
  /** Unique in the tree. */
  name: string;
  /** The slot that it fills, under a parent whose children have names. */
  role?: string;
  /** It is mounted at run time: by a `subtree`, by a hook that returns it, or as the step of a script. */
  mounted?: 'subtree' | 'hook' | 'script';
  /** Every option, at any depth, may be left out: the shrinker relies on that. */
  options: object;
  children: NodeSpec[];
}

/** One input from outside. */
export type Step =
  | { do: 'write'; values: Partial<Board> }
  | { do: 'sense'; value: number }
  /** Adds an item to each queue. */
  | { do: 'push' }
  | { do: 'advance'; ms: number }
  | { do: 'stall' }
  | { do: Command };

/** How the world and the agent are made. */
export interface Setup {
  blackboard?: Partial<Board>;
  /** The default is a manual clock. */
  clock?: 'scheduler';
  evaluation?: bt.Evaluation;
  /** Key `c` and the claimed keys live on a shared board. */
  shared?: boolean;
  /** The agent is destroyed after the script, without a graceful stop first. */
  abrupt?: boolean;
  /** How many more agents run the tree. Only the save property has any. */
  companions?: number;
}

/** A tree, and all that happens to it. */
export interface Scenario<Extra = never> {
  setup: Setup;
  tree: NodeSpec;
  script: (Step | Extra)[];
}

/** A node and all of its descendants, parents first. */
export function nodesOf(tree: NodeSpec): NodeSpec[] {
  return [tree, ...tree.children.flatMap(nodesOf)];
}
