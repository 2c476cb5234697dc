import { FAILURE, RUNNING, SUCCESS } from '../../api/events.js';
import { refuse } from '../../support/checks.js';
import { Failure, hasThrown, Thrown } from '../../support/values.js';
import { AgentFlag } from '../agent-flags.js';
import { failCleanUp, keepError, keepMessage, reportFailure } from '../errors.js';
import { NodeOutcome } from '../flags.js';
import type { WorkResult } from '../interceptor.js';
import { restartLogOf } from '../livelock.js';
import { noteInput } from '../rounds.js';
import { awaitFrame } from '../turns.js';
import { follow } from './follow.js';
import { resultOf } from './results.js';
import { goOnWithScripts, SCRIPTS } from './scripts.js';
import { isCleanUp } from './task.js';
import type { Task } from './task.js';

// What a hook may return, and when its work is over (L3, L4).

/** Calls a task's hook. Returns how the work ended, or `None` if the agent will be told later. */
export function callHook(task: Task): NodeOutcome {
  const { agent } = task;
  const { engine } = agent;
  const result =
    engine.interceptor !== undefined || agent.flags & AgentFlag.Metered
      ? attemptWrapped(task)
      : attempt(task);
  // Mostly the work is over at once, or goes on for another frame.
  const isFirst = task.list === undefined;
  const isUsual = isFirst ? result === 'success' : result === 'frame';
  const outcome = isUsual ? (isFirst ? NodeOutcome.Success : NodeOutcome.None) : accept(task, result);
  engine.flush();
  return outcome;
}

/** The outcome that a result gives its work. An error is reported, and unless it is in clean-up, kept for `done`. */
export function accept(task: Task, result: WorkResult): NodeOutcome {
  if (result !== 'frame') task.list?.remove(task);
  else if (task.list === undefined) awaitFrame(task.agent, task, 'frames');
  if (result === 'success') return NodeOutcome.Success;
  if (result === 'frame' || result === 'waiting') return NodeOutcome.None;
  if (result === 'event' || result === 'outsideEvent') return acceptEvent(task, result);
  if (result === 'step') return callHook(task);
  const { agent, owner, phase } = task;
  if (hasThrown(result)) task.report(result.error);
  const thrown = result === 'failure' ? undefined : hasThrown(result) ? result : result.error;
  if (isCleanUp(phase)) failCleanUp(agent, owner, phase, thrown !== undefined);
  else if (thrown) keepError(agent, owner, thrown.error, thrown === result);
  if (result instanceof Failure && !isCleanUp(phase)) keepMessage(agent, owner, result.message);
  return NodeOutcome.Failure;
}

function acceptEvent({ agent, owner: node, control }: Task, result: WorkResult): NodeOutcome {
  control?.onTaken?.();
  noteInput(agent, node);
  // Working through what came from outside is no livelock, however much it is.
  if (result === 'outsideEvent') restartLogOf(agent)?.counts.clear();
  return NodeOutcome.Success;
}

/** Takes the result of work that nobody waits for. It can only be reported. */
export function acceptUnawaited(task: Task, result: WorkResult): void {
  if (hasThrown(result)) task.report(result.error);
  else if (result === 'failure' || result instanceof Failure)
    reportFailure(task.agent, task.owner, task.phase);
}

function attemptWrapped(task: Task): WorkResult {
  const { agent, owner: node } = task;
  const { interceptor } = agent.engine;
  const began = agent.flags & AgentFlag.Metered ? performance.now() : 0;
  const result = interceptor?.work(task, task.list !== undefined, attempt) ?? attempt(task);
  if (began > 0) agent.more.meter?.(node, performance.now() - began);
  return result;
}

function attempt(task: Task): WorkResult {
  const { hook } = task;
  try {
    const work = hook!(task);
    return work === undefined ? 'success' : work === RUNNING ? 'frame' : interpret(task, work);
  } catch (error) {
    return new Thrown(error);
  }
}

function interpret(task: Task, work: unknown): WorkResult {
  if (work === SCRIPTS) return goOnWithScripts(task);
  if (typeof work === 'object' || typeof work === 'function') return follow(task, work);
  if (typeof work === 'string' && work !== SUCCESS && work !== FAILURE) refuseNearMiss(work);
  return resultOf(work);
}

/** Any other value succeeds, but one that was plainly meant as a status must not do so in silence. */
function refuseNearMiss(text: string): void {
  if (/^(suc+e?s+|fail(ure|ed)?|run+ing)$/i.test(text))
    refuse('A status', 'SUCCESS, FAILURE or RUNNING', text);
}
