import { FAILURE, RUNNING, SUCCESS } from '../../api/events.js';
import { refuse } from '../../support/checks.js';
import { isStream, isThenable, Sink } from '../../support/streams.js';
import { noteError } from '../outcomes.js';
import { Description } from '../tree/description.js';
import { awaitFrame } from '../turns.js';
import { Ending } from '../word.js';
import type { Task } from './task.js';

// What a hook may return, and when its work is over (L3, L4).

/** Takes the result of work that has ended after its hook returned. */
export type OnResult = (task: Task, ending: Ending) => void;

/** Calls a task's hook. Returns how the work ended, or `Ending.None` if `onResult` will be told later. */
export function callHook(task: Task, onResult: OnResult): Ending {
  const { agent, hook } = task;
  let ending: Ending;
  try {
    const work = hook!(task);
    if (work === undefined) ending = Ending.Success;
    else if (work === RUNNING) {
      if (task.list === undefined) awaitFrame(agent, task, 'frames');
      ending = Ending.None;
    } else {
      if (typeof work === 'string' && work !== SUCCESS && work !== FAILURE) refuseNearMiss(work);
      ending =
        typeof work === 'object' || typeof work === 'function'
          ? follow(task, work, onResult)
          : endingOf(work);
    }
  } catch (error) {
    ending = failWith(task, error);
  }
  agent.gate.epoch++;
  agent.gate.flush();
  return ending;
}

const endingOf = (value: unknown): Ending =>
  value === false || value === FAILURE ? Ending.Failure : Ending.Success;

/** Any other value succeeds, but one that was plainly meant as a status must not do so in silence. */
function refuseNearMiss(text: string): void {
  if (/^(suc+e?s+|fail(ure|ed)?|run+ing)$/i.test(text))
    refuse('A status', 'SUCCESS, FAILURE or RUNNING', text);
}

function report({ agent, place, phase }: Task, error: unknown): void {
  agent.reportError(error, `the ${phase} work of ${place.info.path}`, place);
}

function failWith(task: Task, error: unknown): Ending {
  report(task, error);
  if (task.phase !== 'stop' && task.phase !== 'suspend') noteError(task.agent, task.place, error);
  return Ending.Failure;
}

/** Waits for a Promise or an Observable. */
function follow(task: Task, work: unknown, onResult: OnResult): Ending {
  if (work instanceof Description) {
    throw new TypeError(
      'A hook returned a node, which would never run. Use it as a child, or in lifecycle().',
    );
  }
  const isPromise = isThenable(work);
  if (!isPromise && !isStream(work)) return Ending.Success;
  task.list?.remove(task);

  let early: Ending | undefined = Ending.None;
  const end = (getEnding: () => Ending): void => {
    if (early !== undefined) early ||= getEnding();
    else if (!task.pending?.wasCancelled) {
      task.agent.gate.post(task.agent, () => {
        if (task.pending?.wasCancelled) return;
        // Work that nobody waits for can still have an error to report.
        const ending = getEnding();
        if (task.isAwaited) onResult(task, ending);
      });
    }
  };
  const succeed = (value: unknown) => end(() => endingOf(value));
  const fail = (error: unknown) => end(() => failWith(task, error));

  if (isPromise) work.then(succeed, fail);
  else {
    let last: unknown;
    const sink: Sink<unknown> = new Sink({
      next(value) {
        last = value;
        if (value === SUCCESS || value === FAILURE) sink.complete();
      },
      error: fail,
      complete: () => succeed(last),
      teardownError: (error) => report(task, error),
    });
    task.more.subscription = sink;
    sink.listen(work);
  }
  const ending = early;
  early = undefined;
  return ending;
}
