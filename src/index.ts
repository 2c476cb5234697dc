export { FAILURE, RUNNING, SUCCESS } from './api/events.js';
export type {
  Cause,
  CleanUp,
  LifecycleEvent,
  NodeInfo,
  Outcome,
  Result,
  State,
  WorldError,
} from './api/events.js';
export type {
  AnyNode,
  Child,
  Context,
  Duration,
  DurationContext,
  Failed,
  Guard,
  GuardOptions,
  GuardTimes,
  Hook,
  KeyFor,
  KeysOf,
  Named,
  Needs,
  Node,
  NodeOptions,
  Parent,
  Phase,
  Preempt,
  PreemptRule,
  Script,
  SelfOf,
  Step,
  Truthy,
  ValueOf,
  Work,
  Write,
  WritesOf,
} from './api/nodes.js';
export type {
  ChildStatus,
  GuardProbe,
  Inspection,
  NodeGuard,
  NodeKind,
  Probe,
  Readiness,
  Scope,
} from './api/contract.js';
export type {
  AdvanceOptions,
  Agent,
  Evaluation,
  EventFilter,
  NodeStream,
  ResetOptions,
  SpawnOptions,
  Tree,
  WithSelf,
  World,
  WorldOptions,
  WorldStats,
} from './api/world.js';
export type {
  AnyBlackboard,
  Blackboard,
  BoardFor,
  ItemOf,
  KeySensors,
  PatchSensor,
  PushOptions,
  SensorOptions,
  Sensors,
  SensorStatus,
  SharedBoard,
  StatusKey,
} from './api/blackboard.js';
export type { Disposal } from './api/disposal.js';

export { derive, type Derived } from './world/derive.js';
export { createWorld } from './world/world.js';
export { defineTree } from './tree/compile.js';
export { defineNode } from './tree/definition.js';
export { run, type RunArguments, type RunOptions } from './world/run.js';
export { handoverMap } from './world/handover-map.js';
export { claim, type ClaimOptions } from './claims/claim.js';
export { setup, type Setup } from './setup.js';
export { deltas } from './time/deltas.js';

export { action, type ActionHooks } from './nodes/leaves/action.js';
export { condition } from './nodes/leaves/condition.js';
export { fail } from './nodes/leaves/fail.js';
export {
  fromStream,
  type StreamCommand,
  type StreamFactory,
  type StreamReport,
} from './nodes/leaves/from-stream.js';
export { wait } from './nodes/leaves/wait.js';
export { waitFor } from './nodes/leaves/wait-for.js';
export { waitUntil } from './nodes/leaves/wait-until.js';

export { lifecycle } from './nodes/composites/lifecycle.js';
export { parallel, type ParallelOptions } from './nodes/composites/parallel.js';
export { selector, type SelectorOptions } from './nodes/composites/selector.js';
export { sequence } from './nodes/composites/sequence.js';
export { ifElse, type IfElseOptions } from './nodes/composites/if-else.js';
export { match, type CaseOf, type MatchValue } from './nodes/composites/match.js';
export { race } from './nodes/composites/race.js';
export { randomChoice } from './nodes/composites/random-choice.js';
export { randomSelector, randomSequence } from './nodes/composites/random-order.js';
export type { Reading, Score } from './nodes/composites/scores.js';
export { utility, type UtilityOptions } from './nodes/composites/utility.js';
export { waitAll } from './nodes/composites/wait-all.js';

export { consume, type ConsumeOptions } from './nodes/decorators/consume.js';
export { cooldown } from './nodes/decorators/cooldown.js';
export { forever } from './nodes/decorators/forever.js';
export { invert } from './nodes/decorators/invert.js';
export { repeat } from './nodes/decorators/repeat.js';
export { retry, type RetryOptions } from './nodes/decorators/retry.js';
export { scope, type ScopeKeys } from './nodes/decorators/scope.js';
export { subtree } from './nodes/decorators/subtree.js';
export { timeout } from './nodes/decorators/timeout.js';
export { atMost, once, type AtMostOptions } from './nodes/decorators/at-most.js';
export { chance } from './nodes/decorators/chance.js';
export { delay } from './nodes/decorators/delay.js';
export { forEach, type ForEachOptions } from './nodes/decorators/for-each.js';
export { forceFailure, forceSuccess } from './nodes/decorators/force.js';
export { service } from './nodes/decorators/service.js';
export { uninterruptible } from './nodes/decorators/uninterruptible.js';
export { when, type WhenOptions } from './nodes/decorators/when.js';

export { distractible, type DistractionOptions } from './nodes/idioms/distractible.js';
