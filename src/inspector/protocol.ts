import type { Cause, CleanUp, Evaluation, Outcome, State, WorldStats } from '../index.js';
import type { EditReport, EditRequest } from './edit-protocol.js';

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
  /** It grows with each event. Unlike a time, it tells two events of one instant apart. */
  readonly serial: number;
  readonly state: State;
  readonly outcome?: Outcome;
  readonly cause?: Cause;
  readonly error?: string;
  readonly message?: string;
  readonly cleanUp?: CleanUp;
}

/** One step of a switch. */
export interface Mark {
  readonly time: number;
  readonly serial: number;
  readonly state: State | Outcome;
  readonly cause?: Cause;
  /** What the cause's keys held at this step. */
  readonly values?: readonly (string | null)[];
}

/** One branch hands over to a sibling. Both are named by their paths, which outlast a reload. */
export interface Switch {
  readonly from: string;
  /** While it is under way: the branch that is next as things stand, if that is known. */
  readonly to?: string;
  /** When the outgoing branch began to leave. Absent if that was before its history began. */
  readonly leaving?: Mark;
  /** Its `done` or `suspended`. Absent while the switch is under way, as is `entering`. */
  readonly left?: Mark;
  readonly entering?: Mark;
}

/** A point in an agent's history: at an event, at an error of the world's list, or else at the end of an instant. */
export interface Place {
  readonly time: number;
  readonly serial?: number;
  readonly error?: number;
  /** The node to select there. */
  readonly path?: string;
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
  | ({ readonly is: 'switch' } & Switch)
);

/** The watched agent at one time, from which its history goes on. */
export interface Baseline {
  readonly time: number;
  /** That of the last event which it includes. */
  readonly serial: number;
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
  /** `stopping` or `suspending` if any of its nodes is, and otherwise its root's state. */
  readonly state: State;
  /** The name of the outermost such node, and otherwise of a deepest active one. */
  readonly doing: string;
  /** For how long that has been so. Absent in a recording. */
  readonly duration?: number;
  /** It was so already when the inspector was attached. */
  readonly isLonger?: boolean;
  readonly errors: number;
}

/** The orders of the list of agents. The first is that of their spawning. */
export const ORDERS = ['age', 'time', 'node', 'tag', 'state', 'errors'] as const;

/** Which agents the list has, and in what order. */
export interface Search {
  /** Part of the id, of the tree's name, or of an active node's name or tag. */
  readonly query: string;
  /** The path of an active node. */
  readonly branch?: string;
  readonly state?: State;
  readonly minDuration?: number;
  readonly hasErrors?: boolean;
  readonly order?: (typeof ORDERS)[number];
}

/** A key that agents claim. Each list has the first few ids. */
export interface ClaimRow {
  readonly key: string;
  readonly owner: string;
  readonly holders: { readonly count: number; readonly ids: readonly string[] };
  readonly waiters: ClaimRow['holders'];
}

/** Pause when a node of the watched agent enters a state. */
export interface Breakpoint {
  readonly path: string;
  readonly state: State;
}

/** Who has paused the world, and why. */
export interface Pause {
  /** A view's number, or 0 for the game. */
  readonly by: number;
  readonly breakpoint?: Breakpoint & { readonly agentId: string; readonly serial: number };
}

/** An error that the world has reported. */
export interface ErrorRow {
  /** Counts the world's errors, from 1. */
  readonly number: number;
  readonly time: number;
  readonly message: string;
  readonly agentId?: string;
  readonly path?: string;
}

/** A stand-in for a leaf of a tree file. */
export interface StubRow {
  readonly name: string;
  readonly results: readonly string[];
  readonly result: string;
}

/** How a notice looks. */
export type NoticeLevel = 'info' | 'warning' | 'error';

/** From the source to the view. */
export type Report =
  | EditReport
  /** A few times a second. A recording is not live: it takes no writes, pauses or breakpoints. */
  | {
      readonly is: 'status';
      readonly title: string;
      readonly now: number;
      readonly isLive: boolean;
      /** This view's number. */
      readonly view?: number;
      readonly pause?: Pause;
      /** The time at which a recording begins, if what came before has been dropped. */
      readonly droppedBefore?: number;
      readonly stats: WorldStats;
      readonly stubs?: readonly StubRow[];
      /** The files that can be opened in the editor. */
      readonly editable?: readonly string[];
    }
  | {
      readonly is: 'agents';
      readonly search: Search;
      readonly offset: number;
      readonly total: number;
      readonly rows: readonly AgentRow[];
      /** How many of all agents are in each branch, by path. */
      readonly branches: readonly (readonly [string, number])[];
      readonly claims: readonly ClaimRow[];
    }
  /** Begins a stretch of history: on `watch`, after a reload or a rollback, and after a gap. */
  | {
      readonly is: 'agent';
      readonly id: string;
      readonly tree: string;
      readonly evaluation: Evaluation;
      readonly nodes: readonly TreeNode[];
      readonly baseline: Baseline;
      readonly isAfterGap: boolean;
      /** Whether the stretch goes on to the present, or to the end of the recording. */
      readonly isLatest: boolean;
    }
  | {
      readonly is: 'history';
      readonly id: string;
      readonly now: number;
      readonly happenings: readonly Happening[];
    }
  /** All that the source has of the stretch has been sent. `earliest` and `until` bound what `watch` can reach. */
  | {
      readonly is: 'reach';
      readonly id: string;
      readonly earliest: Pick<Baseline, 'time' | 'serial'>;
      readonly until: number;
      /** The place that was asked for, the first time only. */
      readonly at?: Place;
    }
  /** The watched agent's last switches, oldest first, and then those that are under way. */
  | { readonly is: 'switches'; readonly id: string; readonly rows: readonly Switch[] }
  /** Totals since `watch`, of real time in hooks and guards. */
  | {
      readonly is: 'costs';
      readonly id: string;
      readonly rows: readonly { readonly node: number; readonly calls: number; readonly ms: number }[];
    }
  | { readonly is: 'gone'; readonly id: string }
  | { readonly is: 'errors'; readonly rows: readonly ErrorRow[] }
  /** A request could not be met, or the host has news. */
  | { readonly is: 'notice'; readonly text: string; readonly level: NoticeLevel };

/** One kind of report. */
export type ReportOf<Is extends Report['is']> = Extract<Report, { is: Is }>;

/** From the view to the source. */
export type Request =
  | EditRequest
  /** A page of agents. It is sent again now and then, until the next request. */
  | ({ readonly is: 'list'; readonly offset: number; readonly limit: number } & Search)
  /** With `at`, the stretch of history that has that place. */
  | { readonly is: 'watch'; readonly id: string; readonly at?: Place }
  /** `json` is the new value of one of the watched agent's keys, or `undefined` as text. */
  | { readonly is: 'set'; readonly key: string; readonly json: string }
  | { readonly is: 'stub'; readonly name: string; readonly result: string }
  | { readonly is: 'pause' | 'resume' | 'step' }
  | { readonly is: 'breakpoints'; readonly list: readonly Breakpoint[] };

/** A view's end of the line, over a WebSocket or within one page. */
export interface Link {
  send(request: Request): void;
  /** `onReport` gets `undefined` when the line is lost, and more reports if it comes back. Returns a function that stops listening. */
  listen(onReport: (report: Report | undefined) => void): () => void;
}
