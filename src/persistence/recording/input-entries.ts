import { exportPostponed, hasThrown } from '../../internal.js';
import type { AgentHandle, Input, WorkResult } from '../../internal.js';
import type { InputEntry, SavedOutcome } from './log.js';
import type { OpenSegment } from './open-segment.js';

/** The result of work, in the form that the log stores. */
export function outcomeOf(result: WorkResult, segment: OpenSegment): SavedOutcome {
  if (typeof result === 'string') return result;
  const { values } = segment.writer;
  if (hasThrown(result)) return values.writeError(result.error);
  return {
    failure: result.message ?? null,
    ...(result.error && { error: values.writeError(result.error.error) }),
  };
}

function sharedKeysOf(agent: AgentHandle, { writer }: OpenSegment): [key: number, cell: number][] {
  return agent.keys
    .filter((key) => agent.cellOf(key) && agent.cellOf(key)!.owner !== agent)
    .map((key) => [key.index, writer.cells.indexOf(agent.cellOf(key)!)]);
}

function spawnEntry(agent: AgentHandle, segment: OpenSegment): InputEntry {
  const entry = { is: 'spawn', agent: segment.export(agent), reload: segment.exportReload(agent) } as const;
  const postponed = exportPostponed(agent);
  return postponed.length > 0 ? { ...entry, postponed } : entry;
}

/** The log entry for any input to an agent other than a write. */
export function entryOf(handle: AgentHandle, input: Input, segment: OpenSegment): InputEntry {
  const agent = handle.serial;
  if (input === 'spawn') return spawnEntry(handle, segment);
  if (input === 'share') return { is: 'share', agent, cells: sharedKeysOf(handle, segment) };
  if (typeof input === 'string') return { is: input, agent };
  if ('result' in input)
    return { is: 'result', agent, node: input.node.rank, outcome: outcomeOf(input.result, segment) };
  if ('writer' in input) return { is: 'asyncWrite', agent, node: input.writer.rank };
  if ('script' in input) return { is: 'script', agent, node: input.script.rank };
  if ('timeScale' in input) return { is: 'timeScale', agent, value: input.timeScale };
  if ('reload' in input) return { is: 'reload', agent, tree: segment.indexOf(input.reload) };
  return { is: 'evaluation', agent, value: input.evaluation };
}
