import type { Evaluation, Outcome, State } from '../../index.js';
import { entry as lookUp, OUTCOME_LETTERS } from '../../internal.js';
import type { AgentRecord, NodeStatus, TreeShape } from '../../internal.js';
import { openRecording } from './log.js';
import type { RecordingData } from './log.js';
import type { Recording } from './recorder.js';
import { History } from './history.js';
import type { RecordedStep } from './history.js';

/** Where a node is in its lifecycle, and how it ended if it is done. */
interface NodeState {
  readonly state: State;
  readonly outcome?: Outcome;
}

/** One agent of a recording, from its spawn or the start of the recording. */
export interface RecordedAgent {
  readonly id: string;
  readonly tree: {
    readonly name: string;
    /** Parents first. `parent` is an index, and -1 for the root. */
    readonly nodes: readonly {
      readonly parent: number;
      readonly name: string;
      readonly kind: string;
      readonly path: string;
      readonly phase?: string;
      readonly guardCount: number;
    }[];
  };
  readonly evaluation: Evaluation;
  readonly since: number;
  /** Its nodes' states at first and at last, by index. A node that is absent has never been active. */
  readonly firstStates: ReadonlyMap<number, NodeState>;
  readonly lastStates: ReadonlyMap<number, NodeState>;
  /** Its keys' first values, and then what happened to it. A value may change in place at the next step. */
  steps(): Iterable<RecordedStep>;
}

/** What a recording holds. */
export interface RecordingContents {
  /** The world time of its last entry. */
  readonly until: number;
  /** An id comes twice if it was used again after its agent was destroyed. */
  readonly agents: readonly RecordedAgent[];
  /** The errors that made nodes fail. */
  readonly errors: readonly { time: number; message: string; agentId: string; path: string }[];
}

function treeOf({ name, nodes: saved }: TreeShape): RecordedAgent['tree'] {
  const nodes: RecordedAgent['tree']['nodes'][number][] = [];
  for (const [parent, segment, kind, phase, guardCount] of saved) {
    const path = nodes.length === 0 ? segment : `${lookUp(nodes, parent, 'node').path}/${segment}`;
    nodes.push({
      parent,
      name: segment.replace(/#\d+$/, ''),
      kind,
      path,
      phase: phase ?? undefined,
      guardCount,
    });
  }
  return { name, nodes };
}

function statesOf({ nodes, outcomes }: AgentRecord, statuses: readonly NodeStatus[]): Map<number, NodeState> {
  const states = new Map<number, NodeState>();
  for (const [node, letter] of [...outcomes].entries()) {
    const outcome = ([undefined, 'success', 'failure', 'stopped'] as const)[OUTCOME_LETTERS.indexOf(letter)];
    if (outcome) states.set(node, { state: 'done', outcome });
  }
  for (const [node, status] of nodes) {
    const { state } = lookUp(statuses, status, 'status');
    if (state !== 'none' && state !== 'done') states.set(node, { state, outcome: undefined });
  }
  return states;
}

function contentsOf(data: RecordingData): RecordingContents {
  const trees = data.tables.trees.map(treeOf);
  const agents: (RecordedAgent & { lastStates: Map<number, NodeState> })[] = [];
  const byId = new Map<string, (typeof agents)[number]>();
  const errors: RecordingContents['errors'][number][] = [];
  let time = data.world.time;
  let current: (typeof agents)[number] | undefined;

  function enlist(saved: AgentRecord, from: number): void {
    const { id, evaluation = 'events' } = saved;
    const firstStates = statesOf(saved, data.tables.statuses);
    const tree = lookUp(trees, saved.tree, 'tree');
    const steps = () => new History(data, saved, from).steps();
    agents.push({ id, tree, evaluation, since: time, firstStates, lastStates: new Map(firstStates), steps });
    byId.set(id, agents.at(-1)!);
  }

  for (const saved of data.world.agents) enlist(saved, 0);
  data.log.forEach((entry, index) => {
    if (entry.is === 'time') time = entry.time;
    else if (entry.is === 'spawn') enlist(entry.agent, index + 1);
    else if (entry.is === 'visit') current = byId.get(entry.agent);
    else if (entry.is === 'event' && current) {
      const { path } = lookUp(current.tree.nodes, entry.node, 'node');
      current.lastStates.set(entry.node, { state: entry.state, outcome: entry.outcome });
      if (entry.error) errors.push({ time, message: String(entry.error.thrown), agentId: current.id, path });
    }
  });
  return { until: time, agents, errors };
}

/** Reads what happened in a recording, or its JSON text, from the log alone: it needs no trees and runs no code. */
export function readRecording(recording: Recording | string): RecordingContents {
  return contentsOf(openRecording(recording));
}
