import { FAILURE, RUNNING, SUCCESS } from '../../api/events.js';
import { refuse } from '../../support/checks.js';
import { isStream, isThenable, Sink } from '../../support/streams.js';
import type { SinkHandlers } from '../../support/streams.js';
import { NodeDefinition } from '../../tree/definition.js';
import { AgentFlag } from '../agent-state.js';
import { Flag, NodeOutcome } from '../flags.js';
import { Thrown } from '../../support/values.js';
import type { WorkResult } from '../interceptor.js';
import { awaitFrame } from '../turns.js';
import { isCleanUp } from './task.js';
import type { Task } from './task.js';

// What a hook may return, and when its work is over (L3, L4).

const resultOf = (value: unknown): WorkResult =>
  value === false || value === FAILURE ? 'failure' : 'success';

/** Calls a task's hook. Returns how the work ended, or `None` if the agent will be told later. */
export function callHook(task: Task): NodeOutcome {
  const { agent } = task;
  const { engine } = agent;
  const result =
    engine.interceptor !== undefined || agent.flags & AgentFlag.Metered
      ? attemptWrapped(task)
      : attempt(task);
  const outcome = result === 'success' && task.list === undefined ? NodeOutcome.Success : goOn(task, result);
  engine.flush();
  return outcome;
}

function goOn(task: Task, result: WorkResult): NodeOutcome {
  if (result !== 'frame') task.list?.remove(task);
  else if (task.list === undefined) awaitFrame(task.agent, task, 'frames');
  return accept(task, result);
}

/** The outcome that a result gives its work. An error is reported, and unless it is in clean-up, kept for `done`. */
export function accept(task: Task, result: WorkResult): NodeOutcome {
  if (result === 'success') return NodeOutcome.Success;
  if (result === 'frame' || result === 'waiting') return NodeOutcome.None;
  if (result !== 'failure') acceptError(task, result.error);
  return NodeOutcome.Failure;
}

function acceptError(task: Task, error: unknown): void {
  const { agent, node } = task;
  report(task, error);
  if (isCleanUp(task.phase)) return;
  agent.update(node, 0, Flag.Errored);
  (agent.more.errors ??= new Map()).set(node, error);
}

function report({ agent, node, phase }: Task, error: unknown): void {
  agent.reportError(error, `the ${phase} work of ${node.info.path}`, node);
}

function attemptWrapped(task: Task): WorkResult {
  const { agent, node, phase } = task;
  const { interceptor } = agent.engine;
  const began = agent.flags & AgentFlag.Metered ? performance.now() : 0;
  const result =
    interceptor?.work(agent, node, phase, task.list !== undefined, () => attempt(task)) ?? attempt(task);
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
  if (typeof work === 'object' || typeof work === 'function') return follow(task, work);
  if (typeof work === 'string' && work !== SUCCESS && work !== FAILURE) refuseNearMiss(work);
  return resultOf(work);
}

/** Any other value succeeds, but one that was plainly meant as a status must not do so in silence. */
function refuseNearMiss(text: string): void {
  if (/^(suc+e?s+|fail(ure|ed)?|run+ing)$/i.test(text))
    refuse('A status', 'SUCCESS, FAILURE or RUNNING', text);
}

/** Waits for a Promise or an Observable. */
function follow(task: Task, work: unknown): WorkResult {
  if (work instanceof NodeDefinition) {
    throw new TypeError(
      'A hook returned a node, which would never run. Use it as a child, or in lifecycle().',
    );
  }
  const isPromise = isThenable(work);
  if (!isPromise && !isStream(work)) return 'success';

  const follower = new Follower(task);
  if (isPromise) {
    work.then(
      (value) => follower.end(resultOf(value)),
      (error) => follower.error(error),
    );
  } else (task.more.subscription = new Sink(follower)).listen(work, task.agent.engine.subjects);
  return follower.takeEarly();
}

/** Takes what a Promise or an Observable gives. */
class Follower implements SinkHandlers<unknown> {
  /** The result so far while the hook's call is still in progress, and undefined afterwards. */
  private early: WorkResult | undefined = 'waiting';
  private last: unknown = undefined;

  constructor(private readonly task: Task) {}

  takeEarly(): WorkResult {
    const result = this.early!;
    this.early = undefined;
    return result;
  }

  end(result: WorkResult): void {
    if (this.early === undefined) this.task.agent.onResult(this.task, result);
    else if (this.early === 'waiting') this.early = result;
  }

  next(value: unknown): void {
    this.last = value;
    if (value === SUCCESS || value === FAILURE) this.task.more.subscription!.complete();
  }

  error(error: unknown): void {
    this.end(new Thrown(error));
  }

  complete(): void {
    this.end(resultOf(this.last));
  }

  teardownError(error: unknown): void {
    report(this.task, error);
  }
}
