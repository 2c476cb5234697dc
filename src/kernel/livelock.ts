import type { Key } from '../blackboard/keys.js';
import { Queue } from '../blackboard/queue.js';
import type { AgentState } from './agent-state.js';
import { effect, leaveRoute } from './routes/effect.js';
import type { Place } from './tree/place.js';

const LIMIT = 1000;
/** This many reruns on one impulse are only counted. Beyond them, each is looked at. */
const ORDINARY = 8;

/** What has happened to a restless agent on one impulse. */
export class Cycle {
  /** By the node that runs its children again; `undefined` for restarts of the root. */
  readonly counts = new Map<Place | undefined, number>();
  readonly nodes = new Set<Place>();
  readonly keys = new Set<Key>();
  private readonly shortest = new Map<Key, number>();

  /** A list, set or map that is shorter than it has ever been is progress, and cannot be so for ever. */
  noteWrite(key: Key, value: unknown): void {
    this.keys.add(key);
    const size = Array.isArray(value)
      ? value.length
      : value instanceof Set || value instanceof Map || value instanceof Queue
        ? value.size
        : Infinity;
    if (size >= (this.shortest.get(key) ?? Infinity)) return;
    this.shortest.set(key, size);
    this.counts.clear();
  }
}

/** Whether an agent has run so many children again on this impulse that each step is now looked at. */
export const isRestless = (agent: AgentState): boolean =>
  agent.reruns > ORDINARY && agent.rerunImpulse === agent.gate.clock.impulse;

/** The agent's record for this impulse, if it is restless. */
export const cycleOf = (agent: AgentState): Cycle | undefined =>
  isRestless(agent) ? agent.more.cycle : undefined;

/** Notes that a command has run the root again. */
export function countRestart(agent: AgentState, root: Place): void {
  if (effect(agent, tally, undefined)) examine(agent, root);
}

/** Counts a run of a child by a parent that has run one before. Answers whether the run must be examined. */
export function tally(agent: AgentState): boolean {
  const { impulse } = agent.gate.clock;
  if (agent.rerunImpulse !== impulse) {
    agent.rerunImpulse = impulse;
    agent.reruns = 0;
  }
  return ++agent.reruns > ORDINARY;
}

/**
 * Destroys an agent that goes round in circles (R7). Each parent counts from its own start, so the rounds of a
 * counted loop do not add up.
 */
export function examine(agent: AgentState, child: Place): void {
  leaveRoute(agent);
  if (agent.reruns === ORDINARY + 1) agent.more.cycle = new Cycle();
  const { counts, nodes, keys } = agent.more.cycle!;
  const count = (counts.get(child.parent) ?? 0) + 1;
  counts.set(child.parent, count);
  // Trying each branch once is no cycle, however many there are.
  const excess = count - (child.parent?.children.length ?? 0) - (LIMIT - ORDINARY);
  if (excess < -LIMIT / 2) return keys.clear();
  nodes.add(child);
  if (excess !== 0) return;

  const paths = [...nodes].map((node) => node.info.path).join(', ');
  const names = [...keys].map((key) => key.name).join(', ') || 'none';
  const error = new Error(
    `Livelock: pre-empted or restarted ${LIMIT} times with no time passing, so the agent is destroyed. ` +
      `Nodes: ${paths}. Keys: ${names}. Stop these nodes from undoing each other's guards.`,
  );
  const place = child.parent ?? child;
  agent.reportError(error, place.info.path, place);
  const engine = agent.gate;
  const { isDeciding } = engine;
  engine.isDeciding = true;
  agent.destroy();
  engine.isDeciding = isDeciding;
}
