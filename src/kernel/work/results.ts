import { FAILURE, RUNNING, SUCCESS } from '../../api/events.js';
import { refuse } from '../../support/checks.js';
import { isStream, isThenable, Sink } from '../../support/streams.js';
import type { SinkHandlers } from '../../support/streams.js';
import { Flag } from '../agent-state.js';
import { keepError } from '../outcomes.js';
import type { Tap, WorkResult } from '../tap.js';
import { Description } from '../tree/description.js';
import { awaitFrame } from '../turns.js';
import { Bit, Ending } from '../word.js';
import { isCleanUp } from './task.js';
import type { Task } from './task.js';

// What a hook may return, and when its work is over (L3, L4).

/** How work has ended: an `Ending`, with `Bit.Errored` if an error has failed its node. */
export type Verdict = number;

/** Takes the result of work that has ended after its hook returned. */
type OnResult = (task: Task, verdict: Verdict) => void;

const SUCCEEDED: WorkResult = { ending: Ending.Success };
const FAILED: WorkResult = { ending: Ending.Failure };
const WAITING: WorkResult = { ending: Ending.None };
/** The result of a hook that asks to be called again next frame. */
export const NEXT_FRAME: WorkResult = { ending: Ending.None };

const resultOf = (value: unknown): WorkResult => (value === false || value === FAILURE ? FAILED : SUCCEEDED);
const threw = (error: unknown): WorkResult => ({ ending: Ending.Failure, thrown: { error } });

/** Calls a task's hook. Returns how the work ended, or `Ending.None` if `onResult` will be told later. */
export function callHook(task: Task, onResult: OnResult): Verdict {
  const { agent } = task;
  const engine = agent.gate;
  const began = agent.flags & Flag.Metered ? performance.now() : 0;
  const result = engine.tap ? attemptThrough(engine.tap, task, onResult) : attempt(task, onResult);
  if (began > 0) agent.more.meter?.(task.place, performance.now() - began);
  if (result !== NEXT_FRAME) task.list?.remove(task);
  else if (task.list === undefined) awaitFrame(task.agent, task, 'frames');
  const verdict = verdictOf(task, result);
  engine.flush();
  return verdict;
}

const attemptThrough = (tap: Tap, task: Task, onResult: OnResult) =>
  tap.work(task, () => attempt(task, onResult));

function attempt(task: Task, onResult: OnResult): WorkResult {
  const { hook } = task.job;
  try {
    const work = hook!(task);
    if (work === undefined) return SUCCEEDED;
    if (work === RUNNING) return NEXT_FRAME;
    if (typeof work === 'object' || typeof work === 'function') return follow(task, work, onResult);
    if (typeof work === 'string' && work !== SUCCESS && work !== FAILURE) refuseNearMiss(work);
    return resultOf(work);
  } catch (error) {
    return threw(error);
  }
}

/** Any other value succeeds, but one that was plainly meant as a status must not do so in silence. */
function refuseNearMiss(text: string): void {
  if (/^(suc+e?s+|fail(ure|ed)?|run+ing)$/i.test(text))
    refuse('A status', 'SUCCESS, FAILURE or RUNNING', text);
}

function report({ agent, place, phase }: Task, error: unknown): void {
  agent.reportError(error, `the ${phase} work of ${place.info.path}`, place);
}

function verdictOf(task: Task, { ending, thrown }: WorkResult): Verdict {
  if (thrown === undefined) return ending;
  report(task, thrown.error);
  if (isCleanUp(task.phase)) return ending;
  keepError(task.agent, task.place, thrown.error);
  return ending | Bit.Errored;
}

/** Hands in the result of work whose hook has returned. Cancelled work has none. */
export function deliver(task: Task, result: WorkResult, onResult: OnResult): void {
  if (task.pending?.wasCancelled) return;
  const engine = task.agent.gate;
  const take = () => {
    if (task.pending?.wasCancelled) return;
    // Work that nobody waits for can still have an error to report.
    const verdict = verdictOf(task, result);
    if (task.isAwaited) onResult(task, verdict);
  };
  engine.post(task.agent, take, engine.tap && { task, ...result });
}

/** Waits for a Promise or an Observable. */
function follow(task: Task, work: unknown, onResult: OnResult): WorkResult {
  if (work instanceof Description) {
    throw new TypeError(
      'A hook returned a node, which would never run. Use it as a child, or in lifecycle().',
    );
  }
  const isPromise = isThenable(work);
  if (!isPromise && !isStream(work)) return SUCCEEDED;

  const follower = new Follower(task, onResult);
  if (isPromise) {
    work.then(
      (value) => follower.end(resultOf(value)),
      (error) => follower.error(error),
    );
  } else (task.more.subscription = new Sink(follower)).listen(work);
  return follower.takeEarly();
}

/** Takes what a Promise or an Observable gives. */
class Follower implements SinkHandlers<unknown> {
  /** The result so far while the hook's call is still in progress, and undefined afterwards. */
  private early: WorkResult | undefined = WAITING;
  private last: unknown = undefined;

  constructor(
    private readonly task: Task,
    private readonly onResult: OnResult,
  ) {}

  takeEarly(): WorkResult {
    const result = this.early!;
    this.early = undefined;
    return result;
  }

  end(result: WorkResult): void {
    if (this.early === undefined) deliver(this.task, result, this.onResult);
    else if (this.early === WAITING) this.early = result;
  }

  next(value: unknown): void {
    this.last = value;
    if (value === SUCCESS || value === FAILURE) this.task.more.subscription!.complete();
  }

  error(error: unknown): void {
    this.end(threw(error));
  }

  complete(): void {
    this.end(resultOf(this.last));
  }

  teardownError(error: unknown): void {
    report(this.task, error);
  }
}
