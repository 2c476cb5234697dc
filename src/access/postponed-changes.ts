import type { AgentHandle } from '../runtime/interceptor.js';
import type { LiveAgent } from '../world/agent.js';
import type { TreeMatch } from './tree-match.js';

// A restore reacts at once to what an async hook has written. A replay has to wait as the recorded agent did (R3).

/** A guard whose change waits for the hook of the node `writer` to end. */
export interface PostponedRecord {
  readonly agent: number;
  readonly node: number;
  readonly guard: number;
  readonly writer: number;
  readonly keys: number[];
}

/** An agent's postponed guard changes. Usually there are none. */
export function exportPostponed(agent: AgentHandle): PostponedRecord[] {
  return Array.from((agent as LiveAgent).extras?.postponed ?? [], ([guard, { writer, keys }]) => ({
    agent: agent.serial,
    node: guard.node.rank,
    guard: guard.ordinal,
    writer: writer.rank,
    keys: keys.map(({ index }) => index),
  }));
}

export function loadPostponed(
  agent: LiveAgent,
  match: Pick<TreeMatch, 'node' | 'keys'>,
  saved: PostponedRecord,
): void {
  const guard = match.node(saved.node)?.guards[saved.guard];
  const writer = match.node(saved.writer);
  const keys = saved.keys.flatMap((index) => match.keys[index] ?? []);
  if (guard && writer) (agent.more.postponed ??= new Map()).set(guard, { writer, keys });
}
