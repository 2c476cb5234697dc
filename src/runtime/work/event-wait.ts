import { Fifo } from '../../support/fifo.js';
import { Sink } from '../../support/streams.js';
import type { SinkHandlers } from '../../support/streams.js';
import { Thrown } from '../../support/values.js';
import type { EventWait } from '../../tree/spec.js';
import { AgentFlag } from '../agent-flags.js';
import type { AgentState } from '../agent-state.js';
import type { WorkResult } from '../interceptor.js';
import type { Task } from './task.js';

// Events that come while the engine is busy, as in a batch, cannot be taken one by one as they come. They wait in
// a backlog until their agent has settled, so that the later rounds of a loop get them (T3).

/** Begins the work of a `waitFor`. */
export function awaitEvent(task: Task, wait: EventWait): WorkResult {
  const backlog = task.agent.extras?.backlogs?.get(task.owner);
  if (backlog === undefined || backlog.isEmpty) return new EventListener(task, wait).listen();
  const { value, isOutside } = backlog.take();
  wait.take(value);
  return isOutside ? 'outsideEvent' : 'event';
}

export function dropBacklogs(agent: AgentState): void {
  agent.flags &= ~AgentFlag.HasBacklog;
  agent.more.backlogs = undefined;
}

class EventListener implements SinkHandlers<unknown> {
  private readonly sink = new Sink(this);
  private isSubscribing = true;
  private result: WorkResult = 'waiting';

  constructor(
    private readonly task: Task,
    private readonly wait: EventWait,
  ) {}

  listen(): WorkResult {
    (this.task.more.subscription = this.sink).listen(this.wait.source, this.task.agent.engine.subjects);
    this.isSubscribing = false;
    return this.result;
  }

  next(value: unknown): void {
    if (this.isSubscribing) this.sink.unsubscribe();
    else if (this.task.agent.engine.isBusy) this.addToBacklog(value);
    if (this.result === 'waiting') this.wait.take(value);
    // A value that comes on subscribing would come again in each round, so it is no event.
    this.end(this.isSubscribing ? 'success' : 'event');
  }

  error(error: unknown): void {
    if (this.result === 'waiting') this.end(new Thrown(error));
    else this.task.report(error);
  }

  complete(): void {
    this.end('failure');
  }

  teardownError(error: unknown): void {
    this.task.report(error);
  }

  private addToBacklog(value: unknown): void {
    const { agent, owner: node } = this.task;
    const backlogs = (agent.more.backlogs ??= new Map());
    if (!backlogs.has(node)) backlogs.set(node, new Fifo());
    const backlog = backlogs.get(node)!;
    backlog.add({ value, isOutside: agent.engine.current === undefined });
    agent.flags |= AgentFlag.HasBacklog;
    // The first is this work's own, unless the work is cancelled before it can take it.
    if (this.result === 'waiting') this.task.more.onTaken = () => backlog.take();
  }

  private end(result: WorkResult): void {
    if (this.result !== 'waiting') return;
    this.result = result;
    if (!this.isSubscribing) this.task.agent.onResult(this.task, result);
  }
}
