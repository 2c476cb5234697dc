// What the subpath entries need of the core. It is not part of the public API.

export { connectAll } from './blackboard/board.js';
export { Cell } from './blackboard/cell.js';
export { HIDDEN, type Key } from './blackboard/keys.js';
export { Queue, type QueueChange } from './blackboard/queue.js';
export { SharedStore } from './blackboard/shared.js';
export { StoreFlag, type Change, type Store } from './blackboard/store.js';
export type { Values } from './api/blackboard.js';

export { Flag, type AgentState, type Meter, type PendingReload } from './kernel/agent-state.js';
export { LiveAgent } from './kernel/agent.js';
export { Alarm, alarmAt, type Ring } from './kernel/alarms.js';
export { widen } from './kernel/children.js';
export { pauseTime, resumeTime, setMeter, stepTime } from './kernel/debugging.js';
export type { Engine } from './kernel/engine.js';
export { blame } from './kernel/causes.js';
export { evaluate, hasThrown, Thrown, truthOf } from './kernel/guards/evaluate.js';
export { onFilterElapsed } from './kernel/guards/filter.js';
export { subscribeStream } from './kernel/guards/hosted.js';
export { Due, expire } from './kernel/guards/invalidate.js';
export { noteLateReads } from './kernel/guards/readers.js';
export { isPolled, onPoll, onRecheck, recheck, setPolled } from './kernel/guards/polling.js';
export { hasRead, Reads } from './kernel/guards/tracker.js';
export {
  isRemembered,
  isWatched,
  markStamp,
  passedOverBranchOf,
  watcherOf,
} from './kernel/guards/watchers.js';
export { finish, proceed, stop } from './kernel/lifecycle.js';
export { queue, restart } from './kernel/starting.js';
export { Tally } from './kernel/stats.js';
export { notifyChange, onRetry, onWake } from './kernel/nodes/calls.js';
export { decide, decideBeforeCut, noteLingering } from './kernel/outcomes.js';
export { generatorOf, random, setGenerator } from './kernel/random.js';
export { takeControl } from './kernel/routes/effect.js';
export { show, shownIn, stateOf, wordWithPast } from './kernel/shown.js';
export { joinBoards, moveToCells } from './kernel/sharing.js';
export { bindingOf, freshSlots } from './kernel/spawn.js';
export type { Input, Tap, WorkResult } from './kernel/tap.js';
export { checkNode, Description } from './kernel/tree/description.js';
export { Source } from './kernel/tree/guard-spec.js';
export { checkTree, Layout } from './kernel/tree/layout.js';
export { NO_SLOT, type Place, type Site } from './kernel/tree/place.js';
export { awaitFrame, Turn } from './kernel/turns.js';
export {
  Bit,
  Ending,
  isAtRest,
  isLive,
  isStarting,
  isUndecided,
  outcomeOf,
  Stage,
  stageOf,
  STATES,
} from './kernel/word.js';
export { onDeadline } from './kernel/work/deadline.js';
export { onResult, serveFrame } from './kernel/work/phases.js';
export { callHook, deliver, NEXT_FRAME } from './kernel/work/results.js';
export { jobOf, Task, taskOf } from './kernel/work/task.js';
export { checkWorld, LiveWorld, WORLD_OPTIONS } from './kernel/world.js';

export { nodeStateOf, type NodeState } from './kernel/word.js';

export {
  checkCount,
  checkFunction,
  checkOptions,
  describe,
  messageOf,
  refuse,
  suggestion,
} from './support/checks.js';
export { stateText, timeText } from './support/event-text.js';
export { labelled, labelOfFunction } from './support/labels.js';
export { phaseOfChild, PHASES } from './support/phases.js';
export { printable } from './support/printable.js';
export { isThenable } from './support/streams.js';
export { isRecord } from './support/values.js';
export type { FrameWaiter } from './time/frames.js';
export type { Timer } from './time/timers.js';
