import type { Observable } from 'rxjs';
import { FAILURE, RUNNING, SUCCESS } from '../../api/events.js';
import { isStream, isThenable, Sink } from '../../support/streams.js';
import type { SinkHandlers } from '../../support/streams.js';
import { Thrown } from '../../support/values.js';
import { NodeDefinition } from '../../tree/definition.js';
import { EventWait } from '../../tree/spec.js';
import { noteAsyncWrite } from '../guards/async-writes.js';
import type { WorkResult } from '../interceptor.js';
import { awaitEvent } from './event-wait.js';
import { isCleanUp } from './task.js';
import type { Task } from './task.js';

// Waits for the Promise or the Observable that a hook has returned (L3).

/** What a value that is no work means. */
export const resultOf = (value: unknown): WorkResult =>
  value === false || value === FAILURE ? 'failure' : 'success';

/** Follows an object that a hook has returned. */
export function follow(task: Task, work: unknown): WorkResult {
  if (work instanceof EventWait) return awaitEvent(task, work);
  const isPromise = isThenable(work);
  if (!isPromise && !isStream(work)) return finalResultOf(work);
  const follower = new Follower(task);
  if (isPromise) follower.await(work);
  else follower.subscribe(work);
  return follower.takeEarly();
}

/** A value that stands for work which would never run is no success. */
function finalResultOf(value: unknown): WorkResult {
  const problem = typeof value === 'object' && value !== null ? problemWith(value) : undefined;
  return problem ? new Thrown(new TypeError(`It gave ${problem}.`)) : resultOf(value);
}

function problemWith(value: object): string | undefined {
  if (value instanceof NodeDefinition)
    return 'a node, which would never run. Use it as a child, or in lifecycle()';
  if (isStream(value)) return 'an Observable of Observables. Flatten it, as switchMap does';
  if (Object.prototype.toString.call(value).endsWith('Generator]'))
    return 'a generator, which would never run. Use an async function, or a sequence';
  if ('subscribe' in value && typeof value.subscribe === 'function')
    return 'an object with "subscribe" that is no Observable. Wrap it in one, or return nothing';
  return undefined;
}

/** Takes what a Promise or an Observable gives. */
class Follower implements SinkHandlers<unknown> {
  /** The result so far while the hook's call is still in progress, and undefined afterwards. */
  private early: WorkResult | undefined = 'waiting';
  private last: unknown = undefined;

  constructor(private readonly task: Task) {}

  await(promise: PromiseLike<unknown>): void {
    const { task } = this;
    task.isAsync = !isCleanUp(task.phase);
    promise.then(
      (value) => this.resolve(value),
      (error) => this.error(error),
    );
    if (task.isAsync && task.hasWritten) noteAsyncWrite(task.agent, task.node);
  }

  subscribe(source: Observable<unknown>): void {
    (this.task.more.subscription = new Sink(this)).listen(source, this.task.agent.engine.subjects);
  }

  takeEarly(): WorkResult {
    const result = this.early!;
    this.early = undefined;
    return result;
  }

  next(value: unknown): void {
    this.last = value;
    if (value === SUCCESS || value === FAILURE) this.task.more.subscription!.complete();
  }

  error(error: unknown): void {
    this.end(new Thrown(error));
  }

  complete(): void {
    this.end(finalResultOf(this.last));
  }

  teardownError(error: unknown): void {
    this.task.report(error);
  }

  private resolve(value: unknown): void {
    if (!isStream(value)) this.end(value === RUNNING ? 'frame' : finalResultOf(value));
    else if (this.early !== undefined || this.task.isAwaited) this.subscribe(value);
  }

  private end(result: WorkResult): void {
    this.task.isAsync = false;
    if (this.early === undefined) this.task.agent.onResult(this.task, result);
    else if (this.early === 'waiting') this.early = result;
  }
}
