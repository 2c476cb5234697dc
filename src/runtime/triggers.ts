import { AgentFlag } from './agent-flags.js';
import type { AgentState } from './agent-state.js';
import { isUndecided, NodeOutcome } from './flags.js';
import { resumeChanges, resumeOuterChanges } from './guards/async-writes.js';
import { onDebounced } from './guards/debounce.js';
import { clearFailed } from './guards/failed-branches.js';
import { subscribeGuard } from './guards/hosted.js';
import { hasStalePolls, onPoll, onRecheck } from './guards/polling.js';
import type { WorkResult } from './interceptor.js';
import { callNode } from './lifecycle/calls.js';
import { finish, missDeadline, unwind } from './lifecycle/ending.js';
import { Walk } from './lifecycle/halting.js';
import { afterInit } from './lifecycle/phases.js';
import { notifyChange } from './lifecycle/reacting.js';
import { onThrottleFrame } from './livelock.js';
import { beginVisit, endVisit, post, visit } from './settle.js';
import { clearWakeTimer } from './timers.js';
import type { AgentTimer } from './timers.js';
import { WakeJob } from './wake-last.js';
import { accept, acceptUnawaited, callHook } from './work/hooks.js';
import { isCleanUp } from './work/task.js';
import type { Task } from './work/task.js';

// What an agent does when a timer fires, a frame comes or work ends.

export function onTimer(agent: AgentState, timer: AgentTimer): void {
  if (timer.kind === 'resubscribe') return resubscribe(agent, timer);
  if (agent.flags & AgentFlag.Polls && pollFirst(agent, timer)) return;
  agent.engine.interceptor?.visit(agent, timer);
  visit(agent, fire, timer);
}

/** What the Observable emits comes in as any other write does. */
function resubscribe(agent: AgentState, { guard }: AgentTimer): void {
  subscribeGuard(agent, guard!);
  agent.engine.drain();
}

/** Puts a timer back until the polled guards have been read, since one of them may cancel it (R2). */
function pollFirst(agent: AgentState, timer: AgentTimer): boolean {
  if (timer.list !== undefined || timer instanceof WakeJob || agent.engine.isReplay || !hasStalePolls(agent))
    return false;
  agent.engine.clock.timers.putBack(timer);
  onTimer(agent, agent.more.pollTimer!);
  return true;
}

function fire(agent: AgentState, { kind, node, guard }: AgentTimer): void {
  if (kind === 'wake') {
    clearWakeTimer(agent, node);
    if (isUndecided(agent.flagsOf(node)))
      finish(agent, node, callNode(agent, node, node.spec.onWake!, undefined));
  } else if (kind === 'retry') {
    clearFailed(agent, node);
    notifyChange(agent, node.parent!, node.ordinal);
  } else if (kind === 'poll') onPoll(agent);
  else if (kind === 'recheck') onRecheck(agent, guard!);
  else if (kind === 'debounce') onDebounced(agent, guard!);
  else if (kind === 'throttle') onThrottleFrame(agent);
  else missDeadline(agent, node);
}

/** Calls a hook that has asked for another frame. */
export function onFrame(agent: AgentState, task: Task): void {
  const { engine } = agent;
  // A save holds the time of its last frame, which moves on even during a freeze.
  agent.willChange();
  if (agent.isFrozen) return;
  // Work that only goes on leaves its agent nothing to settle, so it skips the visit.
  engine.clock.impulse++;
  engine.interceptor?.visit(agent, { kind: 'frame', node: task.owner });
  engine.current = agent;
  const outcome = callHook(task);
  engine.current = undefined;
  if (outcome === NodeOutcome.None) engine.drain();
  else endFrameWork(task, outcome);
}

/** A separate function, or `onFrame` would allocate this closure's context on every frame. */
function endFrameWork(task: Task, outcome: NodeOutcome): void {
  visit(task.agent, () => afterWork(task, outcome), undefined);
}

/** Takes the result of work whose hook has returned. Cancelled work has none. */
export function onResult(agent: AgentState, task: Task, result: WorkResult): void {
  if (task.control?.wasCancelled) return;
  if (agent.isFrozen && result !== 'step' && !agent.engine.isReplay) return holdResult(task, result);
  if (result !== 'event') agent.flags |= AgentFlag.Awaited | AgentFlag.OwnResult;
  const input = agent.engine.interceptor && task.isAwaited ? { node: task.owner, result } : undefined;
  post(agent, () => takeResult(agent, task, result), input);
}

/** A script's mounted node has ended, in a visit that is now over. If nothing else waits, the script goes on at once. */
export function onStep(agent: AgentState, task: Task): void {
  const { engine } = agent;
  if (!engine.isDrained || agent.flags & AgentFlag.Queued || agent.isFrozen)
    return onResult(agent, task, 'step');
  agent.flags |= AgentFlag.Awaited | AgentFlag.OwnResult;
  engine.interceptor?.input(agent, { node: task.owner, result: 'step' });
  engine.interceptor?.visit(agent);
  beginVisit(agent);
  takeResult(agent, task, 'step');
  endVisit(agent);
}

function takeResult(agent: AgentState, task: Task, result: WorkResult): void {
  if (task.control?.wasCancelled) return;
  if (!task.isAwaited) return acceptUnawaited(task, result);
  resumeChanges(agent, task.owner);
  if (agent.flags & AgentFlag.Mounted) resumeOuterChanges(agent);
  const outcome = accept(task, result);
  if (outcome !== NodeOutcome.None) afterWork(task, outcome);
}

function holdResult(task: Task, result: WorkResult): void {
  task.agent.whenRunning(() => onResult(task.agent, task, result));
}

/** Moves a node on from work that has ended. */
export function afterWork(task: Task, outcome: NodeOutcome): void {
  const { agent, owner: node, phase } = task;
  task.detach();
  agent.tree.tracker.noteUserCode();
  if (isCleanUp(phase)) unwind(agent, node, Walk.Continue);
  else finish(agent, node, phase === 'run' ? outcome : afterInit(agent, node, outcome));
}
