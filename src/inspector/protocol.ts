import type { Cause, Evaluation, Outcome, State, WorldStats } from '../index.js';

// What a view and its source say to each other, as JSON. Every string in it is the game's, and is only ever
// shown as text.

/** A value as bounded text. */
export interface Shown {
  readonly text: string;
  /** Whether `text` is the whole value as JSON, so that it can be edited and written back. */
  readonly isEditable: boolean;
}

/** One node of the watched agent's tree. Nodes are named by their index in the list, parents first. */
export interface TreeNode {
  /** -1 for the root. */
  readonly parent: number;
  readonly name: string;
  readonly kind: string;
  readonly path: string;
  /** The phase of its parent for which it is the work. */
  readonly phase?: string;
  /** The source text of each of its guards, shortened. */
  readonly guards: readonly string[];
}

/** A node that is mounted at run time. It has no index: its path says where it belongs. */
export type MountedInfo = Pick<TreeNode, 'name' | 'kind' | 'path'>;

/** The state that a node has entered. */
interface Transition {
  readonly state: State;
  readonly outcome?: Outcome;
  readonly cause?: Cause;
  readonly error?: string;
}

/** A guard's latest reading. */
export interface GuardReading {
  readonly node: number;
  readonly guard: number;
  /** Absent if it has not been read. */
  readonly value?: string;
  readonly isTruthy: boolean;
  readonly isWatched: boolean;
  readonly isPolled: boolean;
  readonly keys: readonly string[];
}

/** Something that happened to the watched agent. */
export type Happening = { readonly time: number } & (
  | ({ readonly is: 'event'; readonly node: number } & Transition)
  | ({ readonly is: 'mounted'; readonly info: MountedInfo } & Transition)
  | { readonly is: 'write'; readonly key: string; readonly value: Shown }
  | ({ readonly is: 'guard' } & GuardReading)
);

/** The watched agent at one time, from which its history goes on. */
export interface Baseline {
  readonly time: number;
  readonly states: readonly { readonly state: State; readonly outcome?: Outcome }[];
  /** The mounted nodes that have begun and are not done, parents first. */
  readonly mounted: readonly { readonly info: MountedInfo; readonly state: State }[];
  readonly keys: readonly {
    readonly name: string;
    readonly value: Shown;
    readonly isShared: boolean;
    readonly isDerived: boolean;
  }[];
  readonly guards: readonly GuardReading[];
}

/** One row of the list of agents. */
export interface AgentRow {
  readonly id: string;
  readonly tree: string;
  readonly state: State;
  /** The name of a deepest active node. */
  readonly doing: string;
}

/** Pause when a node of the watched agent enters a state. */
export interface Breakpoint {
  readonly path: string;
  readonly state: State;
}

/** An error that the world has reported. */
export interface ErrorRow {
  readonly time: number;
  readonly message: string;
  readonly agentId?: string;
  readonly path?: string;
}

/** From the source to the view. */
export type Report =
  /** A few times a second. A recording is not live: it takes no writes, pauses or breakpoints. */
  | {
      readonly is: 'status';
      readonly title: string;
      readonly now: number;
      readonly isLive: boolean;
      readonly isPaused: boolean;
      readonly pausedBy?: Breakpoint;
      /** The time at which a recording begins, if what came before has been dropped. */
      readonly droppedBefore?: number;
      readonly stats: WorldStats;
    }
  | {
      readonly is: 'agents';
      readonly query: string;
      readonly offset: number;
      readonly total: number;
      readonly rows: readonly AgentRow[];
    }
  /** On `watch`, after a reload or a rollback, and after history had to be dropped (`isAfterGap`). */
  | {
      readonly is: 'agent';
      readonly id: string;
      readonly tree: string;
      readonly evaluation: Evaluation;
      readonly nodes: readonly TreeNode[];
      readonly baseline: Baseline;
      readonly isAfterGap: boolean;
    }
  | {
      readonly is: 'history';
      readonly id: string;
      readonly now: number;
      readonly happenings: readonly Happening[];
    }
  /** Totals since `watch`, of real time in hooks and guards. */
  | {
      readonly is: 'costs';
      readonly id: string;
      readonly rows: readonly { readonly node: number; readonly calls: number; readonly ms: number }[];
    }
  | { readonly is: 'gone'; readonly id: string }
  | { readonly is: 'errors'; readonly rows: readonly ErrorRow[] }
  /** A request could not be met, or a tree file no longer loads. */
  | { readonly is: 'notice'; readonly text: string };

/** From the view to the source. */
export type Request =
  /** The page of agents whose id or tree contains `query`. It is sent again now and then, until the next request. */
  | { readonly is: 'list'; readonly query: string; readonly offset: number; readonly limit: number }
  | { readonly is: 'watch'; readonly id: string }
  /** `json` is the new value of one of the watched agent's keys. */
  | { readonly is: 'set'; readonly key: string; readonly json: string }
  | { readonly is: 'pause' | 'resume' | 'step' }
  | { readonly is: 'breakpoints'; readonly list: readonly Breakpoint[] };

/** A view's end of the line, over a WebSocket or within one page. */
export interface Link {
  send(request: Request): void;
  /** `onReport` gets `undefined` when the line is lost. Returns a function that stops listening. */
  listen(onReport: (report: Report | undefined) => void): () => void;
}
