import type { Observable, SchedulerLike, Subscription } from 'rxjs';
import type { Blackboard, BoardFor, PushOptions, Sensors, SharedBoard } from './blackboard.js';
import type { Disposal } from './disposal.js';
import type { LifecycleEvent, NodeInfo, Outcome, State, WorldError } from './events.js';
import type { Named } from './nodes.js';

/** A root node and its keys, compiled once and shared by every agent that runs it. */
export interface Tree<B, S = unknown> {
  readonly name: string;
  /** Never set: it only carries the types. */
  readonly _types?: (bb: B, self: S) => B;
}

/** When guards are read: as their keys change, every frame as well, or once in a period of so many ms. */
export type Evaluation = 'events' | 'frame' | number;

/** What makes one agent differ from another of the same tree. */
export interface SpawnOptions<B, S> {
  /** Unique in the world. With the seed, it decides the agent's random stream. An agent without one leaves `world.agents` when it has finished. */
  id?: string;
  /** Values in place of the tree's defaults. */
  blackboard?: Partial<B>;
  /** Keys that one of these boards has are read and written there. The first that has a key wins. */
  shared?: readonly BoardFor<B>[];
  /** Connected to their keys before the tree starts. */
  sensors?: Sensors<B>;
  /** Decides the agent's random stream, in place of the world's seed and the id. */
  seed?: number;
  self?: S;
  evaluation?: Evaluation;
  /** False: wait for `start()`, so that streams can be subscribed first. */
  start?: boolean;
}

/** Options as the last argument of a call, which must give `self` unless the tree can do without. */
export type WithSelf<Options, S> =
  [options: Options & { self: S }] | (undefined extends S ? [options?: Options] : never);

/** One node of one agent: the stream of its lifecycle events. */
export interface NodeStream extends Observable<LifecycleEvent> {
  readonly state: State;
  /** While the node is `done`. */
  readonly outcome: Outcome | undefined;
}

/** One running copy of a tree. */
export interface Agent<B> extends Disposal {
  readonly id: string;
  readonly blackboard: Blackboard<B>;
  /** The root's. */
  readonly state: State;
  /** The root's, while it is `done`. */
  readonly outcome: Outcome | undefined;
  /** True from the moment that it or its world is told to `destroy()`. */
  readonly isDestroyed: boolean;
  /** Every node's events. Completes when the agent is destroyed. */
  readonly events$: Observable<LifecycleEvent>;
  /** The nodes that have begun, and are neither suspended nor done, outermost first. Mounted ones too. */
  readonly active: readonly NodeInfo[];
  /** That list now, and after each change once the world has settled. */
  readonly active$: Observable<readonly NodeInfo[]>;
  evaluation: Evaluation;
  /** How fast its timers, cooldowns and `ctx.dt` run against world time. At 0 it is frozen, and calls no hook. Default: 1. */
  timeScale: number;
  /** Whether one of its active nodes has a tag. */
  hasTag(tag: string): boolean;
  /** Ends all work as `destroy` does, and starts again with default values and no counts or cooldowns. It keeps its id, boards, sensors and subscribers. */
  reset(options?: ResetOptions<B>): void;
  /** By unique name or by path. */
  node(nameOrPath: string): NodeStream;
  /** Also runs a finished tree again; one that is stopping, once it is done. */
  start(): void;
  /** Resolves once the root is done; never rejects. */
  stop(): Promise<void>;
  suspend(): void;
  resume(): void;
  /** Moves the agent to other shared boards. A key that is no longer shared returns to its default. */
  share(boards: readonly BoardFor<B>[]): void;
  /** Gives an agent that is evaluated once in a period an extra turn now. Others need none. */
  wake(): void;
  /** Ends all work at once, runs each owed `stop` without waiting for it, and leaves the world. */
  destroy(): void;
}

/** How a world keeps time. */
export interface WorldOptions {
  /** `'manual'` moves only by `advance` or `drive`. Default: real time. */
  clock?: 'manual' | SchedulerLike;
  /** Decides every agent's random stream. Default: a new one for each world. */
  seed?: number;
  /** The deadline of each piece of clean-up work. Default: 30,000. */
  stopTimeout?: number;
  /** The time between frames in a world that is not manual. Default: 16. */
  frameInterval?: number;
  /** A world that is not manual wakes for its timers at most once in this time. Each still sees its own due time. Default: 0. */
  timerResolution?: number;
  /** Each frame, a few watched guards are read again, to find those that have changed with no write. Default: true. */
  audit?: boolean;
}

/** How `advance` lets a long time pass. */
export interface AdvanceOptions {
  /** The result is that of advancing by this much again and again. Steps in which nothing happens cost nothing. */
  step?: number;
}

/** How a pooled agent begins its next life. */
export type ResetOptions<B> = Pick<SpawnOptions<B, unknown>, 'blackboard' | 'self' | 'start'>;

/** Which events to hear. What is left out lets all through. */
export interface EventFilter {
  /** A node's name or path, or several. */
  node?: string | readonly string[];
  state?: State | readonly State[];
}

/** What a world holds now, and has done so far. */
export interface WorldStats {
  readonly agents: number;
  /** The watched guards that are read again by frame or by timer. */
  readonly polledGuards: number;
  readonly timers: number;
  /** The hooks and loops that wait for a frame or a turn. */
  readonly frameWork: number;
  /** How often a selector has gone on from one branch to the next, since the world began. */
  readonly switches: number;
  /** How many errors have been reported, since the world began. */
  readonly errors: number;
}

/** A clock, and the agents that live by it. */
export interface World extends Disposal {
  readonly now: number;
  /** How much world time passes for each ms of real time, or of `advance`. 0 freezes every agent. Default: 1. */
  timeScale: number;
  /** Runs RxJS operators on world time. In a real-time world, its `now()` is a date. */
  readonly scheduler: SchedulerLike;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- agents of different trees have different keys
  readonly agents: ReadonlyMap<string, Agent<any>>;
  /** The shared boards that are in use, by name. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- different boards have different keys
  readonly boards: ReadonlyMap<string, SharedBoard<any>>;
  /** Every event of every agent. */
  readonly events$: Observable<LifecycleEvent>;
  /** While nobody subscribes, errors go to `console.error`. */
  readonly errors$: Observable<WorldError>;
  /** Some events of every agent. The others are never made, so they cost next to nothing. */
  events(filter: EventFilter): Observable<LifecycleEvent>;
  stats(): WorldStats;
  spawn<B, S>(
    tree: Tree<B, S>,
    ...options: WithSelf<SpawnOptions<NoInfer<B>, NoInfer<S>>, NoInfer<S>>
  ): Agent<B>;
  /** Makes a board for agents to share. With a name, it stays until it is destroyed. */
  blackboard<B extends object, W = B>(values: B, options?: Named): SharedBoard<B, W>;
  /** Pushes to a queue of the agent with an id. Returns false if the agent is gone, or its queue is full. */
  send(id: string, key: string, item: unknown, options?: PushOptions): boolean;
  /** Holds reactions back until `writes` returns, so that they lead to one decision. */
  batch(writes: () => void): void;
  /** Moves a manual clock on: fires the timers that fall due, then runs one frame. */
  advance(dt: number, options?: AdvanceOptions): void;
  /** Advances by each delta, until unsubscribed or the world is destroyed. */
  drive(deltas$: Observable<number>): Subscription;
  /** Stops every agent gracefully. */
  stop(): Promise<void>;
  /** Destroys every agent, and completes every stream. */
  destroy(): void;
}
