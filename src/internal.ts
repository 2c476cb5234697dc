// What the subpath entries need of the core. It is not part of the public API.

// The runtime, for persistence and the inspector. They read it through these names, and write none of its state.
export { AgentView, type GuardState } from './access/agent-view.js';
export { importWorld, type ImportInputs } from './access/import-world.js';
export { treesByName } from './access/export-world.js';
export { WorldAccess } from './access/world-access.js';
export { Playback, type PlaybackStart } from './access/playback.js';
export { diffOf, type TreeDiff } from './access/tree-diff.js';
export { Plan } from './access/reload.js';
export { type Migrate } from './access/saved-values.js';
export { exportPostponed } from './access/postponed-changes.js';
export { exportReload, type ReloadRecord } from './access/recorded-reloads.js';
export { shapeOf } from './access/tree-shape.js';
export { TableWriter } from './access/table-writer.js';
export {
  type AgentHandle,
  type GuardResult,
  type HookCall,
  type Input,
  type Interceptor,
  type Tracer,
  type Transition,
  type Trigger,
  type WorkResult,
} from './runtime/interceptor.js';

// Agents as plain data.
export { onlyKeyOf } from './runtime/causes.js';
export { copyOfCause } from './access/export-agent.js';
export * from './access/records.js';
export { isPlain, readError, readValue, ValueWriter } from './access/value-pool.js';

// Trees, which never change.
export type { CompiledGuard } from './tree/compiled-guard.js';
export type { CompiledNode } from './tree/compiled-node.js';
export { checkTree, CompiledTree } from './tree/compiled-tree.js';
export { builtIn, checkNode, isCheck, NodeDefinition } from './tree/definition.js';
export { Source } from './tree/guard-definition.js';

// What the nodes of the file formats are made of.
export { MAX_CONCURRENCY } from './nodes/decorators/for-each-concurrent.js';
export { inTurn } from './nodes/composites/in-turn.js';
export { together, toTheEnd, type Counts } from './nodes/composites/together.js';
export { countedRounds } from './nodes/decorators/rounds.js';
export {
  SKIPPED,
  type BuiltInProbe,
  type BuiltInScope,
  type Forecast,
  type NodeSpec,
  type Status,
} from './tree/spec.js';

// Blackboards.
export type { Values } from './api/blackboard.js';
export { HIDDEN, keyGetter, type Key } from './blackboard/keys.js';
export { Queue, type QueueChange } from './blackboard/queue.js';
export type { Change, Store } from './blackboard/store.js';

// Checks and text.
export { STATES } from './runtime/flags.js';
export {
  checkCount,
  checkFiniteTime,
  checkFunction,
  checkOptions,
  describe,
  messageOf,
  refuse,
  suggestion,
} from './support/checks.js';
export { stateText, timeText } from './support/event-text.js';
export { isNegation, labelled, labelledNegation, labelOfFunction } from './support/labels.js';
export { phaseOfChild, PHASES } from './support/phases.js';
export { printable } from './support/printable.js';
export { isThenable } from './support/streams.js';
export { Failure, hasThrown, isRecord, Thrown } from './support/values.js';
export { WORLD_OPTIONS } from './world/world.js';
