export { FAILURE, RUNNING, SUCCESS } from './api/events.js';
export type { Cause, LifecycleEvent, NodeInfo, Outcome, Result, State, WorldError } from './api/events.js';
export type {
  AnyNode,
  Child,
  Context,
  Duration,
  DurationContext,
  Guard,
  GuardOptions,
  GuardTimes,
  Hook,
  KeysOf,
  Named,
  Node,
  Parent,
  Phase,
  Preempt,
  PreemptRule,
  SelfOf,
  Work,
} from './api/nodes.js';
export type { GuardProbe, Inspection, NodeGuard, NodeKind, Probe, Readiness, Scope } from './api/contract.js';
export type { Agent, Evaluation, NodeStream, SpawnOptions, Tree, World, WorldOptions } from './api/world.js';
export type { AnyBlackboard, Blackboard } from './blackboard/types.js';

export { createWorld } from './kernel/world.js';
export { defineTree } from './kernel/tree/compile.js';
export { defineNode } from './kernel/tree/description.js';
export { run, type RunOptions } from './kernel/run.js';
export { deltas } from './time/deltas.js';

export { action, type ActionHooks } from './nodes/leaves/action.js';
export { condition } from './nodes/leaves/condition.js';
export {
  fromStream,
  type StreamCommand,
  type StreamFactory,
  type StreamReport,
} from './nodes/leaves/from-stream.js';
export { wait } from './nodes/leaves/wait.js';
export { waitUntil } from './nodes/leaves/wait-until.js';

export { lifecycle } from './nodes/composites/lifecycle.js';
export { parallel, type ParallelOptions } from './nodes/composites/parallel.js';
export { selector, type SelectorOptions } from './nodes/composites/selector.js';
export { sequence } from './nodes/composites/sequence.js';

export { cooldown } from './nodes/decorators/cooldown.js';
export { forever } from './nodes/decorators/forever.js';
export { invert } from './nodes/decorators/invert.js';
export { repeat } from './nodes/decorators/repeat.js';
export { retry, type RetryOptions } from './nodes/decorators/retry.js';
export { timeout } from './nodes/decorators/timeout.js';
export { when } from './nodes/decorators/when.js';
