import type { CompiledNode } from '../tree/compiled-node.js';
import { AgentFlag } from './agent-state.js';
import type { AgentState } from './agent-state.js';
import { RestartLog } from './restart-log.js';

const LIMIT = 1000;
/** This many restarts on one impulse are only counted. Beyond them, each is logged. */
const ORDINARY = 8;

/** The agent's log for this impulse, if it has restarted nodes often enough to have one. */
export const restartLogOf = (agent: AgentState): RestartLog | undefined =>
  agent.flags & AgentFlag.LogsRestarts && agent.restartImpulse === agent.engine.clock.impulse
    ? agent.more.restartLog
    : undefined;

/** Counts a run of a node whose parent has run a child before, or of the root by a command. */
export function countRestart(agent: AgentState, node: CompiledNode): void {
  const { impulse } = agent.engine.clock;
  if (agent.restartImpulse !== impulse) {
    agent.restartImpulse = impulse;
    agent.restarts = 0;
    agent.flags &= ~AgentFlag.LogsRestarts;
  }
  if (++agent.restarts > ORDINARY) logRestart(agent, node);
}

/**
 * Destroys an agent that goes round in circles (R7). Each parent counts from its own start, so the rounds of a
 * counted loop do not add up.
 */
function logRestart(agent: AgentState, child: CompiledNode): void {
  if (!(agent.flags & AgentFlag.LogsRestarts)) agent.more.restartLog = new RestartLog();
  agent.flags |= AgentFlag.LogsRestarts;
  const { counts, nodes, keys } = agent.more.restartLog!;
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
  const node = child.parent ?? child;
  agent.reportError(error, node.info.path, node);
  agent.terminate();
}
